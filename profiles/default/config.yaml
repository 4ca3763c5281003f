# Snakemake applies this profile unless it is given another.
rerun-incomplete: true
# Jobs are many and alike: solving for the best order costs more than it saves.
scheduler: greedy
