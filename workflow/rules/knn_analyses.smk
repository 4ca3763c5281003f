rule all_pairs:
    """Time WMD without pruning, on a sample of pairs."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/all_pairs/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("all_pairs"),
    log:
        "logs/all_pairs/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(1000, 3),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/all_pairs.py"


rule document_maps:
    """Project a sample of documents with t-SNE."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/document_maps/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("document_maps"),
    log:
        "logs/document_maps/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(1500, 3),
        runtime=minutes(15),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/document_maps.py"


rule word_statistics:
    """Score an embedding on analogies, and summarize its cosines."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/word_statistics/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("word_statistics"),
    log:
        "logs/word_statistics/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(1200, 3),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/word_statistics.py"


rule cholesky:
    """Check that the Cholesky factor is an orthogonalized embedding."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/cholesky/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("cholesky"),
    log:
        "logs/cholesky/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(1500, 3),
        runtime=minutes(15),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/cholesky.py"


rule scaling:
    """Time each measure against the number of distinct words."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/scaling/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("scaling"),
    log:
        "logs/scaling/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(1200, 3),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/scaling.py"


rule word_maps:
    """Compare the commonest words under the dense and the sparse matrix."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/word_maps/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("word_maps"),
    log:
        "logs/word_maps/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(1000, 3),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/word_maps.py"
