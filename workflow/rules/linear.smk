rule weight:
    """Fit a weighting scheme to each split's training part."""
    input:
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/weighted/{splits}/{weighting}.npz",
    params:
        settings=settings_of("weighting"),
        code=code_of("weight", "weighting"),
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
        weighted="results/cache/weighted/{splits}/{weighting}.npz",
    output:
        "results/cache/bow/{splits}/{weighting}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("weighted"),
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
        "../../scripts/weighted.py"


rule lsa:
    """Logistic regression on their truncated SVD."""
    input:
        weighted="results/cache/weighted/{splits}/{weighting}.npz",
    output:
        "results/cache/lsa/{splits}/{weighting}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("weighted"),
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
        "../../scripts/weighted.py"


rule elsa:
    """Learn word weights through LSA."""
    input:
        weighted="results/cache/weighted/{splits}/{weighting}.npz",
    output:
        "results/cache/elsa/{splits}/{weighting}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("elsa"),
    log:
        "logs/elsa/{splits}/{weighting}/{setting}.log",
    benchmark:
        "logs/elsa/{splits}/{weighting}/{setting}.benchmark.tsv"
    group:
        "scheme"
    threads: 1
    resources:
        mem_mb=memory(1300, 10),
        runtime=minutes(15, 2),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/elsa.py"


rule linear:
    """Any other method, which reads the texts itself."""
    input:
        unpack(lambda wildcards: plan[wildcards.setting]["inputs"]),
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/linear/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("linear"),
    log:
        "logs/linear/{splits}/{setting}.log",
    benchmark:
        "logs/linear/{splits}/{setting}.benchmark.tsv"
    threads: 1
    resources:
        mem_mb=memory(2500, 3),
        runtime=minutes(30, 0.02),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/linear.py"
