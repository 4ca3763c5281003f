include: "knn_analyses.smk"


rule vocabulary:
    """List the words that an experiment may use, with their idf."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/vocabularies/{setting}.npz",
    params:
        settings=settings_of("setting"),
        code=code_hash("vocabulary"),
    log:
        "logs/vocabulary/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(300, 8),
        runtime=minutes(5),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/vocabulary.py"


rule term_neighbors:
    """Find each word's nearest words, the candidates for a term similarity matrix."""
    input:
        unpack(planned_inputs),
    output:
        lists="results/cache/term_neighbors/{setting}.npz",
        cost="results/cache/term_neighbors/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("term_neighbors"),
    log:
        "logs/term_neighbors/{setting}.log",
    benchmark:
        "logs/term_neighbors/{setting}.benchmark.tsv"
    threads: 1
    resources:
        mem_mb=memory(2000, 2),
        runtime=minutes(15, 0.1),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/term_neighbors.py"


rule orthogonalize:
    """Choose which of each word's neighbours each term similarity matrix of a grid keeps."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/orthogonalize/{setting}.npz",
    params:
        settings=settings_of("setting"),
        code=code_hash("orthogonalize"),
    log:
        "logs/orthogonalize/{setting}.log",
    benchmark:
        "logs/orthogonalize/{setting}.benchmark.tsv"
    threads: 1
    resources:
        mem_mb=memory(500, 4),
        runtime=minutes(10, 0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/orthogonalize.py"


rule knn:
    """Choose a similarity's setting and k on validation, then test once."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/knn/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("knn"),
    log:
        "logs/knn/{setting}.log",
    benchmark:
        "logs/knn/{setting}.benchmark.tsv"
    threads: 1
    resources:
        mem_mb=memory(1500, 4, per_corpus_mb=50),
        runtime=minutes(15, 0.2, per_fit_mb=0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/knn.py"


rule wmd_block:
    """Find the nearest documents of one block of queries under WMD."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/wmd_blocks/{setting}.npz",
    params:
        settings=settings_of("setting"),
        code=code_of("wmd_block"),
    log:
        "logs/wmd_block/{setting}.log",
    benchmark:
        "logs/wmd_block/{setting}.benchmark.tsv"
    threads: 1
    resources:
        mem_mb=memory(1500, 3),
        runtime=minutes(30, 2),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/wmd_block.py"


rule wmd_vote:
    """Join the blocks, choose k on validation, then test once."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/wmd/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("wmd_vote"),
    log:
        "logs/wmd_vote/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(400, 8),
        runtime=minutes(5),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/wmd_vote.py"
