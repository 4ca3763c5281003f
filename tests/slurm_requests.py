"""For slurm.sh: what each submission asked for, against what it used.

`watch PEAKS` samples memory until it is ended. `check PEAKS` then judges every submission.
"""

import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from termwise.experiments.usage import trace


def watch(peaks):
    """Of all but the rule's script, which notes its own peak exactly. Only ours are in /proc."""
    while True:
        now = Counter()
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, TypeError):  # It has ended, or belongs to no submission.
                job = re.search(rb"\0SLURM_JOB_ID=(\d+)", (process / "environ").read_bytes())[1]
                if b".snakemake/scripts/" not in (process / "cmdline").read_bytes():
                    peak = re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]
                    now[job.decode()] += int(peak) // 1024
        with peaks.open("a") as file:
            file.writelines(f"{job} {megabytes}\n" for job, megabytes in now.items())
        time.sleep(0.5)


def minutes(duration):
    days, hours, rest, seconds = re.fullmatch(r"(?:(\d+)-)?(\d+):(\d+):(\d+)", duration).groups("0")
    return 1440 * int(days) + 60 * int(hours) + int(rest) + int(seconds) / 60


def check(peaks):
    around = Counter()
    for job, megabytes in map(str.split, peaks.read_text().splitlines()):
        around[job] = max(around[job], int(megabytes))
    listed = subprocess.check_output(["scontrol", "--oneliner", "show", "job"], text=True)
    rows, faults = [], []
    for line in listed.splitlines():
        job = dict(re.findall(r"(\w+)=(\S*)", line))
        log = Path(job["StdOut"].replace("%j", job["JobId"])).read_text()
        outputs = set(re.findall(r"^ +output: ([^,\n]+)", log, re.MULTILINE))
        costs = trace(str(Path(job["WorkDir"], output)) for output in outputs)["jobs"]
        uses = [costs[output.removeprefix("results/cache/")] for output in outputs]
        amount, unit = re.fullmatch(r"([\d.]+)([MG])", job["MinMemoryNode"]).groups()
        memory, limit = float(amount) * (1024 if unit == "G" else 1), minutes(job["TimeLimit"])
        peak = around[job["JobId"]] + max(use["peak_mb"] for use in uses)
        took, rule = minutes(job["RunTime"]), "+".join(sorted({use["rule"] for use in uses}))
        declared = max(map(int, re.findall(r"\bruntime=(\d+)", log)))
        threads = set(re.findall(r"^ +threads: (\d+)", log, re.MULTILINE)) or {"1"}
        demands = {
            "was not watched": around[job["JobId"]] > 0,
            f"asked for {memory:.0f} MB and used {peak}": peak <= memory,
            f"asked for {limit:.0f} minutes and took over half": took <= limit / 2,
            f"asked for {limit:.0f} minutes and declares {declared}": declared <= limit,
            f"ran on {threads} threads": threads == {"1"} == {job["NumCPUs"]},
        }
        faults += [f"submission {job['JobId']}, {rule}, {f}" for f, ok in demands.items() if not ok]
        rows.append(
            (rule, peak / memory, f"{peak} of {memory:.0f} MB, {took:.1f} of {limit:.0f} min")
        )
    print(f"Of {len(rows)} submissions, each rule's tightest in memory:")
    for rule, text in {rule: text for rule, _, text in sorted(rows)}.items():
        print(f"  {rule}: {text}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    {"watch": watch, "check": check}[sys.argv[1]](Path(sys.argv[2]))
