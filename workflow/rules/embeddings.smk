from termwise.experiments.neighbors.embedding_plan import shared_embeddings


rule train_embedding:
    """Train CBOW vectors at full precision. One thread makes them repeatable."""
    input:
        unpack(lambda wildcards: plan[wildcards.vectors]["inputs"]),
    output:
        "results/cache/embeddings/{vectors}.npz",
    wildcard_constraints:
        vectors=r"[\w.-]+-32bit-\d+d-[0-9a-f]{8}",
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


# CBOW vectors of one bit per value. They are quantized while they are trained, not afterwards.
use rule train_embedding as quantize_embedding with:
    wildcard_constraints:
        vectors=r"[\w.-]+-1bit-\d+d-[0-9a-f]{8}",
    log:
        "logs/quantize_embedding/{vectors}.log",
    benchmark:
        "logs/quantize_embedding/{vectors}.benchmark.tsv"


rule embeddings:
    """Train the embeddings that all tasks share, so that slices elsewhere can use copies."""
    input:
        shared_embeddings(plan),
