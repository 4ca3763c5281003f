"""Splits the CPU time of each job, and notes Snakemake's own. overhead.py has Python load this."""

import atexit
import importlib._bootstrap
import json
import os
import resource
import sys
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

seconds = dict.fromkeys(("start", "compute", "imports", "loading", "compiling", "exit"), 0.0)
record = {"rule": None, "output": None, "seconds": seconds, "compiled": []}
doing, since = "start", 0.0


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def switch(kind):
    """Book the time since the last switch, and go on with `kind`."""
    global doing, since
    now = cpu_seconds()
    seconds[doing] += now - since
    doing, since = kind, now


@contextmanager
def interrupting_compute(kind):
    outermost = doing == "compute"
    if outermost:
        switch(kind)
    try:
        yield
    finally:
        if outermost:
            switch("compute")


def watch_work(module):
    running = module.running

    @contextmanager
    def watched(job):
        record.update(rule=job.rule, output=str(job.output[0]))
        with running(job):
            switch("compute")
            try:
                yield job
            finally:
                switch("exit")

    module.running = watched


def watch_kernels(module):
    compile_ = module.Dispatcher.compile

    def watched(dispatcher, signature):
        global doing
        misses = dispatcher.stats.cache_misses.total()
        with interrupting_compute("loading"):
            result = compile_(dispatcher, signature)
            if dispatcher.stats.cache_misses.total() > misses:
                doing = "compiling" if doing == "loading" else doing
                function = dispatcher.py_func
                # Numba's own helpers, and its copies of overloads, are part of their caller.
                is_kernel = dispatcher.targetoptions.get("nogil")
                if is_kernel and function.__module__.startswith("termwise"):
                    name = f"{function.__module__}.{function.__qualname__}"
                    record["compiled"].append([name, str(signature)])
        return result

    module.Dispatcher.compile = watched


def watch_imports():
    # Python calls this for a module that is not loaded yet, however the import is written.
    find_and_load = importlib._bootstrap._find_and_load
    watchers = {"termwise.experiments.job": watch_work, "numba.core.dispatcher": watch_kernels}

    def watched(name, importer):
        with interrupting_compute("imports"):
            module = find_and_load(name, importer)
        if name in watchers:
            watchers.pop(name)(module)
        return module

    importlib._bootstrap._find_and_load = watched


def save(name, content):
    path = Path(os.environ["TERMWISE_PROBE"], f"{name}-{uuid.uuid4().hex}.json")
    path.write_text(json.dumps(content), encoding="utf-8")


def save_job():
    switch("exit")
    save("job", record)


if ".snakemake/scripts/" in sys.orig_argv[-1]:
    watch_imports()
    atexit.register(save_job)
elif "snakemake" in sys.orig_argv[:4]:
    atexit.register(lambda: save("scheduler", {"seconds": time.process_time()}))
