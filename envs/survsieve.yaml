# The rules' environment under --sdm conda. survsieve.post-deploy.sh adds the library itself.
channels:
  - conda-forge
dependencies:
  - python =3.11
  - pip
  - pip:
      - geoparse==2.0.4
      - isal==1.9.1
      - jinja2==3.1.6
      - matplotlib==3.11.2
      - networkx==3.6.1
      - numba==0.68.1
      - numpy==2.4.6
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - requests==2.34.2
      - scikit-learn==1.9.1
      - scikit-survival==0.28.0
      - scipy==1.17.1
      - six==1.17.0
      - snakemake==9.27.2
      - tenacity==9.2.1
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - xlsxwriter==3.3.8
