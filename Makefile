PYTHON ?= python3
CORES ?= all
VENV := .venv
# The reference runs' versions, some of which have no wheels for Intel Macs. `PINS=` takes the newest.
PINS ?= $(if $(findstring Darwin x86_64,$(shell uname -sm)),,envs/pins.txt)
INSTALL = $(VENV)/bin/python -m pip install --quiet $(if $(PINS),--constraint $(PINS)) --editable
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: study thesis soft-cosine soft-cosine-quick beyond classifier search docs install test lint bench test-slurm test-conda

study: $(VENV)/.installed
	$(VENV)/bin/python -m snakemake --cores $(CORES)

# A long one first says how long it will take.
thesis soft-cosine soft-cosine-quick beyond classifier search: $(VENV)/.installed
	$(VENV)/bin/python -m snakemake --cores $(CORES) --configfile workflow/studies/$@.yaml

# Copies the reference results into the README and the manual.
docs: $(VENV)/.installed
	$(VENV)/bin/python -m snakemake redraw --cores $(CORES)
	$(VENV)/bin/python docs/generate.py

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

# Needs the datasets: see docs/performance.md.
bench: $(VENV)/.installed-dev
	$(VENV)/bin/python benchmarks/run.py $(BENCH)

# Needs root on Debian: it installs SLURM.
test-slurm: $(VENV)/.installed
	bash tests/slurm.sh $(ACCOUNTING)

# Needs conda 24.7.1 or later.
test-conda: $(VENV)/.installed
	bash tests/conda.sh

$(VENV)/.installed: pyproject.toml $(PINS)
	@version=$$($(PYTHON) -V 2>&1); case "$$version" in \
	  "Python 3.1"[123].*) exit 0 ;; \
	  "Python 2."* | "Python 3."?.* | "Python 3.10."*) cause="$$version is too old" ;; \
	  "Python "[0-9]*) cause="$$version is too new: gensim has no wheel for it" ;; \
	  *) cause="$$version" ;; \
	esac; \
	echo "$$cause. termwise needs Python 3.11 to 3.13: try make PYTHON=python3.13" >&2; exit 2
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) '.[slurm]'
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(INSTALL) '.[dev]'
	touch $@
