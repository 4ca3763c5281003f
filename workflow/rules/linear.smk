rule bow:
    """Logistic regression on the words, as each scheme weighs them."""
    input:
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/bow/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("weighted"),
        schemes=code_of_schemes,
    log:
        "logs/bow/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(400, per_corpus_mb=80),
        runtime=minutes(5, per_fit_mb=0.02),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/weighted.py"


rule lsa:
    """Logistic regression on their truncated SVD."""
    input:
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/lsa/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("weighted"),
        schemes=code_of_schemes,
    log:
        "logs/lsa/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(800, per_corpus_mb=150),
        runtime=minutes(10, per_fit_mb=0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/weighted.py"


rule elsa:
    """Learn word weights through LSA."""
    input:
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/elsa/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("elsa"),
        schemes=code_of_schemes,
    log:
        "logs/elsa/{splits}/{setting}.log",
    benchmark:
        "logs/elsa/{splits}/{setting}.benchmark.tsv"
    # The longest jobs start first.
    priority: 1
    threads: 1
    resources:
        mem_mb=memory(1300, per_corpus_mb=150),
        runtime=minutes(15, per_fit_mb=0.3),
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
        mem_mb=memory(2500, 3, per_corpus_mb=100),
        runtime=minutes(30, 0.02, per_fit_mb=0.1),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/linear.py"
