rule slice:
    """Gather one task's results with their provenance."""
    input:
        lambda wildcards: sorted({path for path, _ in plan.slices[wildcards.slice]}),
    output:
        directory(f"{OUT}/slices/{{slice}}"),
    params:
        results=lambda wildcards: plan.slices[wildcards.slice],
        study=plan.record(),
        code=code_hash("slice"),
    log:
        f"logs/slice/{plan.config['study']}/{{slice}}.log",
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
        f"logs/scores/{plan.config['study']}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/scores.py"


rule tables:
    """Write every table as CSV, Markdown and LaTeX."""
    input:
        **rules.scores.output,
    output:
        table_files(OUTLINE, OUT),
        f"{OUT}/headline.txt",
    params:
        code=code_hash("tables"),
    log:
        f"logs/tables/{plan.config['study']}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/tables.py"


rule figures:
    """Draw every figure as SVG and PDF."""
    input:
        **rules.scores.output,
    output:
        figure_files(OUTLINE, OUT),
        f"{OUT}/{CAPTIONS}",
    params:
        code=code_hash("figures"),
    log:
        f"logs/figures/{plan.config['study']}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/figures.py"


rule claims:
    """Compute the verdict on each published claim."""
    input:
        **rules.scores.output,
    output:
        f"{OUT}/claims.csv",
    params:
        code=code_hash("claims"),
    log:
        f"logs/claims/{plan.config['study']}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/claims.py"


rule report:
    """Put it all on one page."""
    input:
        rules.figures.output,
        rules.claims.output,
        **rules.scores.output,
    output:
        f"{OUT}/report.html",
    params:
        code=code_hash("report"),
    log:
        f"logs/report/{plan.config['study']}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/report.py"


rule redraw_study:
    """Merge stored slices and write all that the five rules above would."""
    input:
        lambda wildcards: sorted(REFERENCE.glob(f"{wildcards.name}/*/*")),
    output:
        directory("results/redrawn/{name}"),
    params:
        slices=lambda wildcards: str(REFERENCE / wildcards.name),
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
