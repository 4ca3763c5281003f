#!/usr/bin/env bash
# Run a study in the environment of envs/termwise.yaml, which Snakemake builds with conda.
# STUDY names a study file instead of the default study.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python -m snakemake --sdm conda --cores all --quiet rules reason host \
    --snakefile "$repository/Snakefile" --directory "$work" ${STUDY:+--configfile "$STUDY"}

# The provenance records the Python that ran the jobs.
python=$("$work"/.snakemake/conda/*/bin/python -c 'import platform; print(platform.python_version())')
grep -q "\"python\": \"$python\"" "$work"/results/*/provenance.json
echo "The study ran in the conda environment, on Python $python."
