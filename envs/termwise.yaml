# What jobs run in under `--sdm conda`. termwise itself comes from Snakemake's own environment.
# The versions are those of pins.txt, so that the reference results repeat.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - chardet==7.8.0
      - defusedxml==0.7.1
      - duckdb==2.0.1
      - filelock==4.7.0
      - gensim==4.4.0
      - ir_measures==0.4.3
      - Jinja2==3.1.6
      - llvmlite==0.50.0
      - matplotlib==3.11.2
      - msgpack==1.2.4
      - numba==0.68.1
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==3.1.2
      - platformdirs==4.16.0
      - POT==0.9.7.post1
      - psutil==7.2.2
      - py-rattler==0.30.0
      - pydantic==2.14.4
      - pyemd==1.1.0
      - PyStemmer==3.1.0
      - pytrec_eval-terrier==0.5.11
      - PyYAML==6.0.5
      - regex==2026.12.23
      - requests==2.34.2
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - tenacity==9.2.1
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - urllib3==2.8.1
      - xlsxwriter==3.3.7
