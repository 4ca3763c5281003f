rule elsa:
    """Learn word weights through LSA."""
    input:
        "results/cache/weighted/{splits}/{weighting}.npz",
    output:
        "results/cache/elsa/{splits}/{weighting}/{setting}.json.gz",
    params:
        settings=settings_of("setting"),
        code=code_hash("elsa"),
    log:
        "logs/elsa/{splits}/{weighting}/{setting}.log",
    benchmark:
        "logs/elsa/{splits}/{weighting}/{setting}.benchmark.tsv"
    group:
        "scheme"
    threads: 1
    resources:
        mem_mb=memory(1300, 10),
        runtime=minutes(15, 2),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/elsa.py"
