# Submit jobs to SLURM. The account and partition are yours to set: see docs/cluster.md.
__use_yte__: true
__definitions__:
  - import subprocess

executor: slurm
# sacct is often installed where no accounting answers it.
slurm-status-command: >-
  ?"squeue" if subprocess.run("sacct --noheader --jobs 1", shell=True, capture_output=True).returncode else "sacct"
jobs: 100
# The most that one submission may ask for.
cores: 1
local-cores: 2
# Each retry doubles a job's memory and time.
retries: 2
# Outputs can take a while to show on a shared file system.
latency-wait: 60
