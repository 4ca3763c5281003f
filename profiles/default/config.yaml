# Snakemake applies this profile unless it is given another.
rerun-incomplete: true
