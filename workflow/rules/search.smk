rule read_collection:
    """Read a collection's documents, queries and judgements."""
    input:
        sources_of("dataset"),
    output:
        "results/cache/collections/{dataset}.npz",
    params:
        entry=settings_of("dataset"),
        code=code_hash("read_collection"),
    log:
        "logs/read_collection/{dataset}.log",
    localrule: READS_AT_HOME
    threads: 1
    resources:
        mem_mb=memory(600, 12),
        runtime=minutes(5, 0.02),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/read_collection.py"


rule encode_collection:
    """Run the transformer over a collection's passages and queries."""
    input:
        "results/cache/collections/{dataset}.npz",
    output:
        "results/cache/encoded/collections/{dataset}.npz",
    params:
        code=code_hash("encode_collection"),
    log:
        "logs/encode_collection/{dataset}.log",
    threads: 1
    resources:
        mem_mb=memory(1000, 20),
        runtime=minutes(20, 4),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/encode_collection.py"


rule tune_search:
    """Score each of a retriever's settings on development queries."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/tune_search/{dataset}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_of("tune_search"),
    log:
        "logs/tune_search/{dataset}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(2500, 20),
        runtime=minutes(30, 1),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/tune_search.py"


rule search:
    """Rank documents for each query with the chosen setting, and measure the ranking."""
    input:
        unpack(planned_inputs),
    output:
        "results/cache/search/{dataset}/{setting}.json.gz",
        "results/cache/search/{dataset}/{setting}.trec",
    params:
        settings=settings_of("setting"),
        code=code_of("search"),
    log:
        "logs/search/{dataset}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(2500, 20),
        runtime=minutes(30, 1),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/search.py"


rule paraphrases:
    """Classify pairs of sentences under TF-KLD and its baselines."""
    input:
        "results/cache/collections/{dataset}.npz",
    output:
        "results/cache/paraphrases/{dataset}.json.gz",
    params:
        code=code_hash("paraphrases"),
    log:
        "logs/paraphrases/{dataset}.log",
    threads: 1
    resources:
        mem_mb=memory(2500),
        runtime=minutes(20),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/paraphrases.py"


rule runs:
    """Put the rankings into the study's folder, as TREC run files."""
    input:
        list(plan.rankings.values()),
    output:
        directory(f"{OUT}/runs"),
    params:
        names=list(plan.rankings),
    log:
        f"logs/runs/{plan.config.study}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(200),
        runtime=minutes(5),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/runs.py"
