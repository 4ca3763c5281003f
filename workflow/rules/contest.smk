# One rule per family of methods, so that a change to one family's code reruns no other.


rule contest_ours:
    """Tune and test wordsum, or one of its ablations, on every fold."""
    input:
        unpack(lambda wildcards: plan[wildcards.setting]["inputs"]),
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/contest/ours/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("contest_ours"),
    log:
        "logs/contest/ours/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(3000, 3),
        runtime=minutes(30, 0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/contest_ours.py"


rule contest_peers:
    """The same for an established method."""
    input:
        unpack(lambda wildcards: plan[wildcards.setting]["inputs"]),
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/contest/peers/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("contest_peers"),
    log:
        "logs/contest/peers/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(3000, 3),
        runtime=minutes(30, 0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/contest_peers.py"


rule contest_latent:
    """The same for LSA, eLSA or a relative of theirs."""
    input:
        unpack(lambda wildcards: plan[wildcards.setting]["inputs"]),
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/contest/latent/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("contest_latent"),
    log:
        "logs/contest/latent/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(3000, 3),
        runtime=minutes(60, 0.05),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/contest_latent.py"


rule contest_encoder:
    """The same for logistic regression on a transformer's document vectors."""
    input:
        unpack(lambda wildcards: plan[wildcards.setting]["inputs"]),
        corpus=corpus_of_splits,
        splits="results/cache/splits/{splits}.npz",
    output:
        "results/cache/contest/encoder/{splits}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("contest_encoder"),
    log:
        "logs/contest/encoder/{splits}/{setting}.log",
    threads: 1
    resources:
        mem_mb=memory(800, 8),
        runtime=minutes(15, 0.1),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/contest_encoder.py"


rule encode:
    """Run the transformer over a dataset, once for all folds."""
    input:
        lambda wildcards: plan[wildcards.dataset]["corpus"],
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
