#!/usr/bin/env bash
# Run the default study with no shared file system, through Snakemake's S3 storage plugin, and
# compare its scores with a local run's. Then do the same with a user's own file and method.
#
# The S3 server is SeaweedFS, on the loopback interface. It ends with this script.
# STUDIES=own runs only the second, which is far smaller.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$work"' EXIT

start_server() {
    if ! command -v weed >/dev/null; then
        micromamba create --yes --quiet --prefix "$work/seaweedfs" --channel conda-forge seaweedfs
        PATH=$PATH:$work/seaweedfs/bin
    fi
    export SNAKEMAKE_STORAGE_S3_ENDPOINT_URL=http://127.0.0.1:18333
    export SNAKEMAKE_STORAGE_S3_ACCESS_KEY=test SNAKEMAKE_STORAGE_S3_SECRET_KEY=test
    export SNAKEMAKE_STORAGE_S3_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true
    mkdir "$work/server"
    AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test weed server -dir "$work/server" \
        -ip 127.0.0.1 -ip.bind 127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB 100 \
        -volume.max 100 -master.port 19333 -volume.port 18080 -filer.port 18888 \
        -s3 -s3.port 18333 -s3.port.iceberg 0 >"$work/server.log" 2>&1 &
    for _ in $(seq 60); do
        if bucket create 2>/dev/null; then return; fi
        sleep 1
    done
    tail -n 20 "$work/server.log" >&2
    exit 1
}

# `bucket create`, or `bucket print KEY`.
bucket() {
    python - "$@" <<'PYTHON'
import os, sys, boto3

keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test", "region_name": "us-east-1"}
s3 = boto3.client("s3", endpoint_url=os.environ["SNAKEMAKE_STORAGE_S3_ENDPOINT_URL"], **keys)
if sys.argv[1] == "create":
    s3.create_bucket(Bucket="termwise")
else:
    s3.download_fileobj("termwise", sys.argv[2], sys.stdout.buffer)
PYTHON
}

# A job is sent the files that git knows in the working folder: here the study file and the user's
# method, but not the user's data.
make_project() {
    mkdir "$work/project"
    cd "$work/project"
    cp -r "$repository"/{Snakefile,config.yaml,workflow,scripts,envs,profiles} .
    cat >mine.py <<PYTHON
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

model = make_pipeline(TfidfVectorizer(), MultinomialNB())
PYTHON
    cat >own.yaml <<YAML
study: own
datasets: [{name: notes, path: notes.csv}]
comparison: [{tasks: [notes], methods: [constant, "mine.py:model"], splits: 3}]
YAML
    cp config.yaml quick.yaml
    git init --quiet
    git add .
    cp "$repository/tests/models/fixtures/notes.csv" .
    cp -r . "$work/local"
}

check_study() {
    local study=$1 scores=results/$1/scores.csv
    (cd "$work/local" && python -m snakemake "$scores" --cores 2 --quiet all --configfile "$study.yaml")
    if ! PYTHONPATH=$repository/tests/storage${PYTHONPATH:+:$PYTHONPATH} python -m snakemake \
        --executor apart --jobs 2 --seconds-between-status-checks 1 --shared-fs-usage none \
        --default-storage-provider s3 --default-storage-prefix s3://termwise \
        --configfile "$study.yaml" >"$work/run.log" 2>&1; then
        tail -n 60 "$work/run.log" >&2
        exit 1
    fi
    bucket print "$scores" | cmp - "$work/local/$scores"
    bucket print "results/$study/report.html" | grep -c '<table' >/dev/null
    bucket print "results/$study/provenance.json" | grep -c '"split": {' >/dev/null
    echo "$study: equal scores, a report, and the jobs' costs are in the bucket."
}

start_server
make_project
for study in ${STUDIES:-quick own}; do check_study "$study"; done
