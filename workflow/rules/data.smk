rule download:
    """Take a file from the mirror or its source, and verify it."""
    output:
        "results/cache/downloads/{file}",
    params:
        file=lambda wildcards: plan.files[wildcards.file],
    log:
        "logs/download/{file}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(30),
        # Not a parameter: where a verified file came from changes nothing.
        mirror=plan.mirror or "",
    conda:
        ENVIRONMENT
    script:
        "../../scripts/download.py"


rule tokenize_dataset:
    """Read a dataset and number its terms."""
    input:
        sources_of("dataset"),
    output:
        corpus="results/cache/corpora/{dataset}.npz",
        texts="results/cache/texts/{dataset}.npz",
    params:
        entry=settings_of("dataset"),
        code=code_hash("tokenize_dataset"),
    log:
        "logs/tokenize/{dataset}.log",
    localrule: READS_AT_HOME
    threads: 1
    resources:
        mem_mb=memory(600, 12),
        runtime=minutes(5, 0.02),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/tokenize_dataset.py"


rule tokenize_table:
    """Read a user's file and number its terms. No built-in dataset depends on its readers."""
    input:
        sources_of("dataset"),
    output:
        corpus="results/cache/corpora/own/{dataset}.npz",
        texts="results/cache/texts/own/{dataset}.npz",
    params:
        entry=settings_of("dataset"),
        code=code_hash("tokenize_table"),
    log:
        "logs/tokenize/{dataset}.log",
    localrule: READS_AT_HOME
    threads: 1
    resources:
        mem_mb=memory(600, 12),
        runtime=minutes(5, 0.02),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/tokenize_table.py"


rule split:
    """Draw the splits that all methods of a task share."""
    input:
        corpus=corpus_of_splits,
    output:
        "results/cache/splits/{splits}.npz",
    params:
        settings=settings_of("splits"),
        code=code_hash("split"),
    log:
        "logs/split/{splits}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(300, 4),
        runtime=minutes(5),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/split.py"


rule import_vectors:
    """Store pretrained word vectors in a form that loads quickly."""
    input:
        sources_of("vectors"),
    output:
        "results/cache/vectors/{vectors}.npz",
    params:
        entry=lambda wildcards: plan.datasets.get(plan[wildcards.vectors].get("catalog")),
        settings=settings_of("vectors"),
        code=code_hash("import_vectors"),
    log:
        "logs/import_vectors/{vectors}.log",
    localrule: READS_AT_HOME
    threads: 1
    resources:
        mem_mb=memory(3000, 4),
        runtime=minutes(10, 0.005),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/import_vectors.py"
