"""`termwise compare`."""

import subprocess
from argparse import Namespace
from collections import Counter
from pathlib import Path

import yaml

from termwise.algorithms.embeddings.loading import read_embedding
from termwise.cli.arguments import check_output, check_outside, read_options
from termwise.cli.compare_study import STUDY, compare_study
from termwise.cli.run import snakemake_command
from termwise.cli.terminal import tell
from termwise.core.errors import InputError
from termwise.core.files import write_text
from termwise.datasets.user_files.labelled import read_labelled
from termwise.text.words import words

_FIRST_LINE = (
    "# Written by `termwise compare`. To run an edited copy: termwise run --configfile COPY\n"
)


def execute(given: Namespace) -> int:
    folder = Path(given.out)
    study_file, report = folder / "study.yaml", folder / "report.html"
    _check_folder(given, study_file, report)
    rows = _check_inputs(given)
    data, vectors = Path(given.data).absolute(), given.vectors and Path(given.vectors).absolute()
    study = compare_study(data, read_options(given), vectors, given.seed, given.seeds, rows)
    write_text(study_file, _FIRST_LINE + yaml.safe_dump(study, sort_keys=False))

    arguments = ["--configfile", study_file.name, "--cores", str(given.cores)]
    arguments += ["--quiet", "rules", "reason", "host"]
    if _wait_for(snakemake_command(arguments), folder):
        tell(f"termwise: error: the workflow failed; its logs are in {folder / 'logs'}")
        return 1
    write_text(report, (folder / "results" / STUDY / report.name).read_text(encoding="utf-8"))
    tell(f"saved {report}")
    return 0


def _check_folder(given: Namespace, study_file: Path, report: Path) -> None:
    check_outside(given.out, given.data)
    for file in (study_file, report):
        check_output(str(file), given.data, given.vectors)
    ours = study_file.exists() and study_file.read_bytes().startswith(_FIRST_LINE.encode())
    if not ours:
        for taken in (study_file, report, study_file.parent / "results" / STUDY):
            if taken.exists():
                raise InputError(f"--out: {taken} would be overwritten; choose another folder")


def _check_inputs(given: Namespace) -> int:
    """Find bad input here, where its message is not lost among the jobs'. Returns the rows."""
    data = Path(given.data)
    if data.exists() and not (data.is_file() or data.is_dir()):
        raise InputError(f"{data}: compare reads its data more than once; save it as a file")
    labelled = read_labelled(data, read_options(given))
    tell(labelled.description, *labelled.notes)
    documents = labelled.documents
    if max(Counter(documents.labels).values()) < 3:
        raise InputError(f"{data}: too few rows to hold any out; it takes three in some class")
    if not any(map(words, documents.texts)):
        raise InputError(f"{data}: no text holds a word. Is another --text column meant?")
    if given.vectors:
        terms = {word for text in documents.texts for word in words(text)}
        if not read_embedding(given.vectors, only=terms).words:
            raise InputError(f"{given.vectors}: has a vector for none of the (lower-cased) words")
    return len(documents.texts)


def _wait_for(command: list[str], folder: Path) -> int:
    with subprocess.Popen(command, cwd=folder) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:
            # Snakemake got the signal too. Let it unlock the folder.
            process.wait()
            raise
