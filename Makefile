PYTHON ?= python3
CORES ?= all
VENV := .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: study install test lint bench test-slurm test-conda

study: $(VENV)/.installed
	$(VENV)/bin/python -m snakemake --cores $(CORES) --quiet rules reason host

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(VENV)/bin/python -m pytest

lint: $(VENV)/.installed-dev
	$(VENV)/bin/python -m ruff check .
	$(VENV)/bin/python -m ruff format --check .
	$(VENV)/bin/lint-imports
	$(VENV)/bin/python -m mypy
	$(VENV)/bin/python -m mypy scripts --disable-error-code name-defined
	$(VENV)/bin/python -m snakemake --lint

# Needs the datasets and TERMWISE_VECTORS: see docs/performance.md.
bench: $(VENV)/.installed-dev
	$(VENV)/bin/python benchmarks/run.py $(BENCH)

# Needs root on Debian: it installs SLURM.
test-slurm: $(VENV)/.installed
	bash tests/slurm.sh $(ACCOUNTING)

# Needs conda 24.7.1 or later.
test-conda: $(VENV)/.installed
	bash tests/conda.sh

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(VENV)/bin/python -m pip install --quiet --editable '.[dev]'
	touch $@
