# ./run python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pytorch-cpu
  - pip:
      - anywidget
      - auditwheel
      - cxxheaderparser
      - dask[distributed]
      - jupyterlab
      - mujoco
      - mypy
      - pillow
      - playwright
      - pycocotools
      - pytest
      - pytest-timeout
      - pyvista
      - scipy
      - trimesh
      - yourdfpy
