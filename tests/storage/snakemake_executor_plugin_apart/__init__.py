"""An executor for storage.sh. As on Kubernetes, each job starts in an empty folder of its own."""

import shutil
import subprocess
import tempfile

from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor
from snakemake_interface_executor_plugins.settings import CommonSettings

common_settings = CommonSettings(
    non_local_exec=True,
    implies_no_shared_fs=True,
    job_deploy_sources=True,
    auto_deploy_default_storage_provider=False,
)


class Executor(RemoteExecutor):
    def run_job(self, job):
        folder = tempfile.mkdtemp(prefix="job-")
        process = subprocess.Popen(self.format_job_exec(job), shell=True, cwd=folder)
        self.report_job_submission(
            SubmittedJobInfo(job, aux={"process": process, "folder": folder})
        )

    async def check_active_jobs(self, active_jobs):
        for submitted in active_jobs:
            status = submitted.aux["process"].poll()
            if status is None:
                yield submitted
                continue
            shutil.rmtree(submitted.aux["folder"])
            if status:
                self.report_job_error(submitted)
            else:
                self.report_job_success(submitted)

    def cancel_jobs(self, active_jobs):
        for submitted in active_jobs:
            submitted.aux["process"].terminate()
