#!/usr/bin/env bash
# Run a study through a real one-node SLURM, and compare its scores with a local run's.
# Also check what each submission asks for, a user's own method, and a failing job.
#
#   tests/slurm.sh [accounting]     as root, on Debian, with termwise's environment on PATH
#
# STUDY names a study file instead of the default study. The cluster lives in namespaces of its
# own: it sees only a loopback interface, and its daemons end with this script.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
mode=${1:-plain}

study() {
    local folder=$1
    shift
    python -m snakemake "$@" --snakefile "$repository/Snakefile" --directory "$work/$folder" \
        ${STUDY:+--configfile "$STUDY"}
}

fail() {
    echo "error: $*" >&2
    exit 1
}

wait_for() {
    for _ in $(seq 60); do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 1
    done
    tail -n 20 "$work"/*.log >&2
    fail "gave up waiting for: $*"
}

install_packages() {
    local packages=(slurmctld slurmd slurm-client munge iproute2)
    if [[ $mode == accounting ]]; then packages+=(slurmdbd mariadb-server); fi
    if dpkg -s "${packages[@]}" >/dev/null 2>&1; then return; fi
    (
        # Keep Debian from starting the packages' own services.
        if [[ ! -e /usr/sbin/policy-rc.d ]]; then
            trap 'rm /usr/sbin/policy-rc.d' EXIT
            install -m 755 <(printf '#!/bin/sh\nexit 101\n') /usr/sbin/policy-rc.d
        fi
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
    )
}

start_accounting() {
    mariadb-install-db --no-defaults --user=root --datadir="$work/db" >"$work/db.log" 2>&1
    mariadbd --no-defaults --user=root --datadir="$work/db" --socket="$work/db.socket" \
        --bind-address=127.0.0.1 --skip-grant-tables >>"$work/db.log" 2>&1 &
    wait_for mariadb-admin --socket="$work/db.socket" ping
    install -m 600 /dev/stdin "$work/slurmdbd.conf" <<EOF
AuthInfo=socket=$work/munge.socket
DbdHost=localhost
SlurmUser=root
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
PidFile=$work/slurmdbd.pid
EOF
    cat >>"$work/slurm.conf" <<EOF
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=localhost
AccountingStoragePass=$work/munge.socket
AccountingStorageEnforce=associations
EOF
    slurmdbd -D >"$work/slurmdbd.log" 2>&1 &
    wait_for sacctmgr -i add cluster test
    sacctmgr -i add account research >/dev/null
    sacctmgr -i modify user root set defaultaccount=root >/dev/null 2>&1 || true
    sacctmgr -i add user root account=research >/dev/null
}

start_cluster() {
    hostname localhost
    ip link set lo up
    # Without a second address, name lookups take IPv4 for unconfigured.
    ip address add 127.0.0.2/8 dev lo
    # The executor plugin drops SLURM_CONF, so use the usual place. The mount is ours alone.
    mount --bind "$work" /etc/slurm
    cat >"$work/slurm.conf" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
JobCompType=jobcomp/filetxt
JobCompLoc=$work/jobs.txt
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=short Nodes=localhost Default=YES
EOF
    mungekey --create --keyfile "$work/munge.key"
    munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
        --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" >"$work/munge.log" 2>&1 &
    wait_for munge --socket "$work/munge.socket" --no-input
    if [[ $mode == accounting ]]; then start_accounting; fi
    slurmctld -D >"$work/slurmctld.log" 2>&1 &
    slurmd -D >"$work/slurmd.log" 2>&1 &
    wait_for sh -c 'sinfo --noheader | grep -q idle'
}

options=(--profile "$repository/profiles/slurm" --retries 0 --slurm-keep-successful-logs)
options+=(--slurm-init-seconds-before-status-checks 3 --seconds-between-status-checks 2)
options+=(--default-resources slurm_partition=short)
if [[ $mode == accounting ]]; then options+=(slurm_account=research); fi

submit() {
    if ! study "$@" "${options[@]}"; then
        find "$work/$1" -path '*/slurm_logs/*' -type f -exec tail -n 30 {} + >&2
        tail -n 20 "$work"/*.log >&2
        fail "the study failed on the cluster"
    fi
}

check_scores() {
    submit cluster
    cmp "$work"/{local,cluster}/results/*/scores.csv || fail "the scores differ from a local run's"
    grep -q JobState=COMPLETED "$work/jobs.txt" || fail "SLURM has no record of a job"
    echo "Equal scores. SLURM's records:"
    grep -o 'JobState=[A-Z_]*' "$work/jobs.txt" | sort | uniq -c
    if [[ $mode == accounting ]]; then
        sacct --allocations --noheader --format=account,state | sort | uniq -c | grep research
    fi
}

submitted_after() {
    scontrol --oneliner show job | tail -n "+$(($1 + 1))" | grep -o 'Comment=[^ ]*' | sort
}

check_own_method() {
    mkdir "$work/own"
    cd "$work/own"
    cp "$repository/tests/models/fixtures/notes.csv" .
    cat >mine.py <<EOF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

model = make_pipeline(TfidfVectorizer(), MultinomialNB())
EOF
    cat >study.yaml <<EOF
study: own
datasets: [{name: notes, path: notes.csv}]
comparison: [{tasks: [notes], methods: [constant, wmd, "mine.py:model"], splits: 2}]
linear: [{tasks: [notes], methods: [constant, "mine.py:model"], splits: 2}]
EOF
    local STUDY=$work/own/study.yaml before again
    submit own results/own/scores.csv
    cp results/own/scores.csv first.csv
    before=$(submitted_after 0 | wc -l)
    sed -i 's/MultinomialNB()/MultinomialNB(class_prior=[1, 1e-99, 1e-99])/' mine.py
    submit own results/own/scores.csv
    again=$(submitted_after "$before")
    [[ $(wc -l <<<"$again") == 2 && $(grep -c mine.py <<<"$again") == 2 ]] ||
        fail "an edit of the user's method submitted: $again"
    if cmp -s first.csv results/own/scores.csv; then fail "the edit changed no score"; fi
    cmp <(grep -v mine.py first.csv) <(grep -v mine.py results/own/scores.csv) ||
        fail "the edit changed another method's scores"
    echo "A user's method ran, and an edit reran its two jobs alone."
}

# A job that fails must end the run and name its log.
check_failure() {
    cd "$work/cluster"
    local result damaged
    result=$(find results/cache/bow -name 'bow-*.json.gz' -print -quit)
    damaged=$(dirname "${result/bow/weighted}")
    rm "$result"
    truncate --size 100 "$damaged"/*.npz
    if study cluster "$result" "${options[@]}" >failure.txt 2>&1; then
        fail "a run with a damaged file succeeded"
    fi
    grep -q "$damaged/.*: damaged" "$(grep -om1 'logs/bow/[^ ,]*\.log' failure.txt | head -n1)" ||
        fail "the failed run named no log with the cause: $(cat failure.txt)"
    echo "A failed job ended the run and named its log."
}

if [[ -n ${CLUSTER_FOLDER:-} ]]; then
    work=$CLUSTER_FOLDER
    start_cluster
    python "$repository/tests/slurm_requests.py" watch "$work/peaks.txt" &
    check_scores
    check_own_method
    python "$repository/tests/slurm_requests.py" check "$work/peaks.txt"
    check_failure
    exit
fi

if [[ -n ${SLURM_CONF:-}${SLURM_CONF_SERVER:-} ]] || pgrep -x 'slurmctld|slurmd' >/dev/null ||
    compgen -G '/etc/slurm*/slurm.conf' >/dev/null || [[ -e /run/slurm/conf ]] ||
    timeout 10 scontrol ping >/dev/null 2>&1; then
    fail "a SLURM is already configured here; run this test on a spare machine"
fi
[[ $EUID == 0 ]] || fail "this test installs packages and needs root"

install_packages
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
study local --cores 1 --quiet all
study cluster fetch --cores 1 --quiet all
CLUSTER_FOLDER=$work unshare --mount --net --uts --pid --mount-proc --kill-child bash "$0" "$mode"
