rule weight:
    """Weigh a task's words under all of an experiment's schemes, for each split."""
    input:
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/weighted/{splits}/{setting}.npz",
    params:
        settings=settings_of("setting"),
        code=code_hash("weight"),
    log:
        "logs/weight/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(400, per_corpus_mb=300),
        runtime=minutes(5, 1),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/weight.py"


rule bow:
    """Fit logistic regression on the words, as each scheme weighs them."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/bow/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("on_weights"),
    log:
        "logs/bow/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(400, 1, per_corpus_mb=80),
        runtime=minutes(5, per_fit_mb=0.02),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/on_weights.py"


rule lsa:
    """Fit logistic regression on the truncated SVD of the weighted words."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/lsa/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("on_weights"),
    log:
        "logs/lsa/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(800, 1, per_corpus_mb=150),
        runtime=minutes(10, per_fit_mb=0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/on_weights.py"


rule elsa:
    """Learn word weights through LSA."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/elsa/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("elsa"),
    log:
        "logs/elsa/{splits}/{setting}.log",
    benchmark:
        "logs/elsa/{splits}/{setting}.benchmark.tsv"
    # The longest jobs start first.
    priority: 1
    threads: 1
    resources:
        mem_mb=memory(1300, 1, per_corpus_mb=150),
        runtime=minutes(15, per_fit_mb=0.3),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/elsa.py"


rule word2vec:
    """Train word2vec for each split of a task, in one number of dimensions."""
    input:
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/word2vec/{splits}/{setting}.npz",
    params:
        settings=settings_of("setting"),
        code=code_hash("word2vec"),
    log:
        "logs/word2vec/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(800, per_corpus_mb=400),
        runtime=minutes(20, 20),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/word2vec.py"


rule linear:
    """Fit a method that reads the texts itself, under the thesis's protocol."""
    input:
        unpack(planned_inputs),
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
