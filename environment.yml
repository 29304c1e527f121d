name: workshop
channels:
  - conda-forge
dependencies:
  # TensorFlow, ONNX Runtime and wordcloud have no build for 3.15.
  - python=3.14
  # It has no wheel for Python 3.14.
  - gensim ==4.4.0 py314*
  - pip
  # The OpenMP library, which LightGBM needs on macOS.
  - llvm-openmp
  - spacy-model-en_core_web_sm=3.8.0
  # start.py installs this part with uv, and leaves the extra until `test` or `site` needs it.
  - pip:
      - --constraint constraints.txt
      - --editable .[test]
