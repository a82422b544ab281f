# micromamba create --file envs/environment.yaml
name: skyfold
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - catboost>=1.2.8
  - filelock>=3.16
  - httpx>=0.28
  - imbalanced-learn>=0.14
  - jinja2>=3.1
  - joblib>=1.4
  - lazy-loader>=0.4
  - lightgbm>=4.6
  - numpy>=2.4.5
  - pandas>=3.0
  - pillow>=11
  - pyarrow>=20
  - pydantic>=2.11
  - python-calamine>=0.4
  - python-xxhash>=3.5
  - pyyaml>=6.0.3
  - rich>=13
  - scikit-learn>=1.7
  - scipy>=1.15
  - shapely>=2.1
  - tenacity>=9.1.4
  - threadpoolctl>=3.5
  - typer>=0.19
  - pip
  - pip:
      # This checkout, and with it Snakemake and its SLURM plugin, which conda-forge lacks,
      # and the small builds of XGBoost and OpenCV.
      - --editable ..
