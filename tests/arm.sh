#!/usr/bin/env bash
# Run the named tests on an emulated ARM processor. Needs Linux, qemu-user and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

arm=${ARM_FOLDER:-$PWD/.venv/arm}
if [ ! -d "$arm" ]; then
    micromamba create --quiet --yes --prefix "$arm" --platform linux-aarch64 --channel conda-forge \
        python=3.11 sysroot_linux-aarch64
    .venv/bin/python -m pip install --quiet --constraint envs/pins.txt --only-binary :all: \
        --python-version 3.11 --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
        --target "$arm/lib/python3.11/site-packages" \
        bm25s chardet filelock gensim jsonschema msgpack numba pandas platformdirs POT psutil \
        PyStemmer pytest pyyaml regex requests scikit-learn tenacity tqdm
fi

# One test starts a second Python, which qemu does not follow.
PYTHONPATH=src qemu-aarch64 -cpu neoverse-n1 -L "$arm/aarch64-conda-linux-gnu/sysroot" \
    "$arm/bin/python3.11" -m pytest -k "not heavy_imports" "$@"
