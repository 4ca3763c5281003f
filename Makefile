PYTHON ?= python3
CORES ?= all
VENV := .venv
# The reference runs' versions, some of which have no wheels for Intel Macs. `PINS=` takes the newest.
PINS ?= $(if $(findstring Darwin x86_64,$(shell uname -sm)),,envs/pins.txt)
INSTALL = $(VENV)/bin/python -m pip install --quiet $(if $(PINS),--constraint $(PINS)) --editable
KERNEL_TESTS := tests/algorithms/embeddings/test_cbow*.py tests/algorithms/similarity \
	tests/algorithms/wordsum tests/algorithms/elsa/test_learner.py tests/text \
	tests/methods/test_search_index.py
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: study thesis soft-cosine soft-cosine-quick classifier search verify docs repin install test lint bench \
	test-install test-generic test-arm test-slurm test-storage test-conda

study: $(VENV)/.installed
	$(VENV)/bin/python -m snakemake --cores $(CORES)

# A long one first says how long it will take.
thesis soft-cosine soft-cosine-quick classifier search: $(VENV)/.installed
	$(VENV)/bin/python -m snakemake --cores $(CORES) --configfile workflow/studies/$@.yaml

# Runs a sample of each study again, from raw data, and sets its scores beside the committed run's.
verify: $(VENV)/.installed
	rm -rf results/.verify
	for study in $(notdir $(wildcard results/reference/*)); do \
	  echo "$$study:"; \
	  $(VENV)/bin/python -m snakemake sample verify --cores $(CORES) --directory results/.verify \
	    --configfile workflow/studies/$$study.yaml || exit; \
	done

# Copies the reference results into the README and the manual.
docs: $(VENV)/.installed
	$(VENV)/bin/python -m snakemake redraw --cores $(CORES)
	$(VENV)/bin/python docs/generate.py

# Makes today's tables of the reference runs the ones that tests/pinned expects.
repin: $(VENV)/.installed
	$(VENV)/bin/python -m snakemake redraw --cores $(CORES)
	for pinned in tests/pinned/expected/tables/*; do \
	  rm $$pinned/*.csv && cp results/redrawn/$${pinned##*/}/tables/*.csv $$pinned || exit; \
	done

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(VENV)/bin/python -m pytest --numprocesses=$(if $(filter all,$(CORES)),auto,$(CORES)) --maxprocesses=8 --dist=worksteal

test-install:
	PYTHON=$(PYTHON) bash tests/check_wheel.sh wheel
	PYTHON=$(PYTHON) bash tests/check_wheel.sh git

test-generic: $(VENV)/.installed-dev
	NUMBA_CPU_NAME=generic NUMBA_CPU_FEATURES= $(VENV)/bin/python -m pytest $(KERNEL_TESTS)

# Needs qemu-user and micromamba.
test-arm: $(VENV)/.installed
	bash tests/arm.sh $(KERNEL_TESTS)

lint: $(VENV)/.installed-dev
	$(VENV)/bin/python -m ruff check .
	$(VENV)/bin/python -m ruff format --check .
	$(VENV)/bin/lint-imports
	$(VENV)/bin/python -m mypy
	$(VENV)/bin/python -m mypy scripts --disable-error-code name-defined
	$(VENV)/bin/python -m snakemake --lint

# Needs the datasets: see benchmarks/README.md.
bench: $(VENV)/.installed-dev
	$(VENV)/bin/python benchmarks/run.py $(BENCH)

# Needs root on Debian: it installs SLURM.
test-slurm: $(VENV)/.installed
	bash tests/slurm.sh $(ACCOUNTING)

# Needs SeaweedFS's `weed`, or micromamba to install it.
test-storage: $(VENV)/.installed
	$(INSTALL) '.[s3]'
	bash tests/storage.sh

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
