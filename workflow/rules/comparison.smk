rule comparison:
    """Tune one method on validation data, and test it once on each split."""
    input:
        unpack(planned_inputs),
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/comparison/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("comparison"),
    log:
        "logs/comparison/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(3000, 3, per_corpus_mb=100),
        runtime=minutes(60, 0.05, per_fit_mb=0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/comparison.py"


rule suggest:
    """Pick the training texts of each split that get a label, as `termwise suggest` does."""
    input:
        unpack(lambda wildcards: plan[wildcards.setting]["inputs"]),
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/suggested/{splits}/{setting}.npz",
    params:
        settings=settings_of("setting"),
        code=code_of("suggest"),
    log:
        "logs/suggest/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(3000, 3, per_corpus_mb=100),
        runtime=minutes(60, 0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/suggest.py"


rule encode:
    """Run the transformer over a dataset, once for all folds."""
    input:
        lambda wildcards: list(plan[wildcards.dataset].values()),
    output:
        "results/cache/encoded/{dataset}.npz",
    params:
        code=code_hash("encode"),
    log:
        "logs/encode/{dataset}.log",
    threads: 1
    resources:
        mem_mb=memory(1000, 20),
        runtime=minutes(20, 4),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/encode.py"
