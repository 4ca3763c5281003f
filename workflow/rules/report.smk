SLICES = [f"{OUT}/slices/{name}" for name in plan.slices]


rule slice:
    """Gather one task's results, with its data's statistics and their provenance."""
    input:
        results_of_slice,
    output:
        directory(f"{OUT}/slices/{{slice}}"),
    params:
        results=lambda wildcards: plan.slices[wildcards.slice],
        described=lambda wildcards: plan.described.get(wildcards.slice, {}),
        study=plan.record(),
        code=code_hash("slice"),
    log:
        f"logs/slice/{plan.config.study}/{{slice}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/slice.py"


rule scores:
    """Merge the slices into scores.csv and the other summary files."""
    input:
        SLICES,
    output:
        scores=f"{OUT}/scores.csv",
        provenance=f"{OUT}/provenance.json",
        others=directory(f"{OUT}/summary"),
    params:
        code=code_hash("scores"),
    log:
        f"logs/scores/{plan.config.study}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/scores.py"


rule sample:
    """Run the few results that the study's `sample` names, for `verify` to compare."""
    input:
        results_of_sample,


rule verify:
    """Set whatever has run beside the reference. It waits for other targets, and starts no job."""
    input:
        lambda _: [f"{OUT}/{name}" for name in outputs_asked_for()],
        lambda wildcards: results_of_sample(wildcards) if "sample" in asked_for() else [],
        scores=lambda _: [rules.scores.output.scores] if asked_for() & (WHOLE | EVERY_JOB) else [],
    params:
        plan=lambda _: plan,
        reference=str(REFERENCE),
    log:
        f"logs/verify/{plan.config.study}.log",
        # Unlike an output, a log outlives a job that fails.
        table=at_home(f"{OUT}/verification.csv"),
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/verify.py"


rule report:
    """Write all tables, figures and verdicts in one job, and put them on one page."""
    input:
        **rules.scores.output,
        reference=files_of_reference,
    output:
        drawn=[
            *(file for target in TARGETS.values() for file in files_for_report(target)),
            *(f"{OUT}/{name}" for name in ("headline.txt", CLAIMS, "report.html")),
        ],
        captions=[caption_of(name) for name in TARGETS],
        state=at_home(f"{OUT}/{STATE}"),
    params:
        plan=lambda _: plan,
        command=lambda _: command_of_run(TARGET),
        code=lambda _: drawing_hash("report", plan.config),
    log:
        f"logs/report/{plan.config.study}.log",
    localrule: True
    threads: 8
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/report.py"


# The rules `table` and `figure` draw one of them alone, from just the jobs that it reads.
for kind, suffixes in FORMATS.items():

    rule:
        name:
            kind.removesuffix("s")
        input:
            lambda wildcards: results_read(TARGETS[wildcards.id].files[0]),
        output:
            report(
                f"{OUT}/{kind}/{{id}}.{suffixes[0]}", "../report/caption.rst", kind.capitalize()
            ),
            [f"{OUT}/{kind}/{{id}}.{suffix}" for suffix in suffixes[1:]],
            caption=caption_of("{id}"),
        wildcard_constraints:
            id=any_name_of(kind),
        params:
            plan=lambda _: plan,
            file=lambda wildcards: TARGETS[wildcards.id].files[0],
            study=plan.record(),
            code=lambda _: drawing_hash("draw", plan.config),
        log:
            f"logs/draw/{plan.config.study}/{{id}}.log",
        localrule: True
        threads: 1
        resources:
            mem_mb=memory(1000),
            runtime=minutes(10),
        conda:
            ENVIRONMENT
        script:
            "../../scripts/draw.py"


rule claims:
    """Decide the claims alone, from just the jobs that they read."""
    input:
        f"{OUT}/{CLAIMS}",


rule verdicts:
    """Write claims.csv for the target `claims`, unless `report` is to write it."""
    input:
        lambda _: results_read(CLAIMS),
    output:
        f"{OUT}/{CLAIMS}",
    params:
        plan=lambda _: plan,
        file=CLAIMS,
        study=plan.record(),
        code=lambda _: drawing_hash("draw", plan.config),
    log:
        f"logs/verdicts/{plan.config.study}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/draw.py"


ruleorder: table > figure > verdicts > report


# The targets `tables` and `figures` ask for the report. As jobs of their own, all tables or figures
# would spend most of their time on imports.
for kind in FORMATS:

    rule:
        name:
            kind
        input:
            rules.report.output.drawn,


rule redraw_study:
    """Merge stored slices and write all that `scores` and `report` would."""
    input:
        lambda wildcards: local(sorted(REFERENCE.glob(f"{wildcards.name}/*/*"))),
    output:
        directory("results/redrawn/{name}"),
    params:
        slices=lambda wildcards: str(REFERENCE / wildcards.name),
        is_shipped=not plan.config.reference,
        command=command_of_redrawn,
        code=lambda _: hash_of_redrawing(),
    log:
        "logs/redraw/{name}.log",
    localrule: True
    threads: lambda _: max(1, (workflow.resource_settings.cores or 1) // 2)
    resources:
        mem_mb=memory(1500),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/redraw_study.py"
