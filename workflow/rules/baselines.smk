rule constant:
    """Always answer the majority class."""
    input:
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/constant/{splits}.json.gz",
    params:
        code=code_hash("constant"),
    log:
        "logs/constant/{splits}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/constant.py"


rule weight:
    """Fit a weighting scheme to each split's training part."""
    input:
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/weighted/{splits}/{weighting}.npz",
    params:
        settings=settings_of("weighting"),
        code=code_hash("weight"),
    log:
        "logs/weight/{splits}/{weighting}.log",
    group:
        "scheme"
    threads: 1
    resources:
        mem_mb=memory(400, 60),
        runtime=minutes(5, 0.1),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/weight.py"


rule bow:
    """Logistic regression on the weighted words."""
    input:
        "results/cache/weighted/{splits}/{weighting}.npz",
    output:
        "results/cache/bow/{splits}/{weighting}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("bow"),
    log:
        "logs/bow/{splits}/{weighting}/{setting}.log",
    group:
        "scheme"
    threads: 1
    resources:
        mem_mb=memory(400, 4),
        runtime=minutes(5, 0.2),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/bow.py"


rule lsa:
    """Logistic regression on their truncated SVD."""
    input:
        "results/cache/weighted/{splits}/{weighting}.npz",
    output:
        "results/cache/lsa/{splits}/{weighting}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("lsa"),
    log:
        "logs/lsa/{splits}/{weighting}/{setting}.log",
    group:
        "scheme"
    threads: 1
    resources:
        mem_mb=memory(800, 10),
        runtime=minutes(5, 0.5),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/lsa.py"


rule summed_vectors:
    """Classify documents by the sum or mean of their word vectors."""
    input:
        unpack(lambda wildcards: plan[wildcards.setting]["inputs"]),
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/summed_vectors/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("summed_vectors"),
    log:
        "logs/summed_vectors/{splits}/{setting}.log",
    benchmark:
        "logs/summed_vectors/{splits}/{setting}.benchmark.tsv"
    threads: 1
    resources:
        mem_mb=memory(2500, 3),
        runtime=minutes(30, 0.02),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/summed_vectors.py"


rule wordsum:
    """What `termwise fit` trains, on the same splits."""
    input:
        unpack(lambda wildcards: plan[wildcards.setting]["inputs"]),
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/wordsum/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("wordsum"),
    log:
        "logs/wordsum/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(1500, 4),
        runtime=minutes(10, 0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/wordsum.py"
