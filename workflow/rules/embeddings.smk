from termwise.experiments.neighbors.embedding_plan import shared_embeddings


rule train_embedding:
    """Train CBOW vectors. One thread makes them repeatable."""
    input:
        unpack(lambda wildcards: plan[wildcards.vectors]["inputs"]),
    output:
        "results/cache/embeddings/{vectors}.npz",
    params:
        settings=settings_of("vectors"),
        code=code_hash("train_embedding"),
    log:
        "logs/train_embedding/{vectors}.log",
    benchmark:
        "logs/train_embedding/{vectors}.benchmark.tsv"
    threads: 1
    resources:
        mem_mb=memory(600, 20),
        runtime=minutes(15, 4),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/train_embedding.py"


rule embeddings:
    """Train the embeddings that all tasks share, so that slices elsewhere can use copies."""
    input:
        shared_embeddings(plan),
