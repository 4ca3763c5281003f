rule slice:
    """Gather one task's results, with its data's statistics and their provenance."""
    input:
        lambda wildcards: plan.slice_inputs(wildcards.slice),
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
        expand(rules.slice.output, slice=plan.slices),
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


rule report:
    """Write the tables, the figures and the verdicts on claims, and put them on one page."""
    input:
        **rules.scores.output,
    output:
        table_files(OUTLINE, OUT),
        figure_files(OUTLINE, OUT),
        [f"{OUT}/{name}" for name in ("headline.txt", CAPTIONS, "claims.csv", "report.html")],
    params:
        command=lambda _: command_of_run(TARGET),
        code_folder=plan.config.code_folder,
        code=code_hash("report"),
    log:
        f"logs/report/{plan.config.study}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/report.py"


# As jobs of their own, these would spend most of their time on imports.
for part in ("tables", "figures", "claims"):

    rule:
        name:
            part
        input:
            rules.report.output,


rule redraw_study:
    """Merge stored slices and write all that `scores` and `report` would."""
    input:
        lambda wildcards: sorted(REFERENCE.glob(f"{wildcards.name}/*/*")),
    output:
        directory("results/redrawn/{name}"),
    params:
        slices=lambda wildcards: str(REFERENCE / wildcards.name),
        command=command_of_redrawn,
        code=code_hash("redraw_study"),
    log:
        "logs/redraw/{name}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/redraw_study.py"
