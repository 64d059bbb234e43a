# For rattler-build: the command line with Parquet, the C++ library and the Python package.
package:
  name: semisup
  version: "0.3.0"

source:
  path: ../../..

build:
  script:
    - >-
      cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
      -DCMAKE_PREFIX_PATH=$PREFIX -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
      -DParquet_ROOT=$PREFIX -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON -DSEMISUP_BUILD_TESTS=OFF
      -DSEMISUP_BUILD_PYTHON=ON -DPython_EXECUTABLE=$PYTHON -DSEMISUP_PYTHON_INSTALL_DIR=$SP_DIR
    - cmake --build build -j $CPU_COUNT --target semisup_manual semisup_python
    - cmake --install build

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - armadillo
    - expat
    - fmt
    - libboost-devel
    - libhwy
    - libiconv
    - liblbfgs
    - libparquet
    - libarrow
    - libutf8proc
    - minizip
    - nlohmann_json
    - openblas
    - pybind11
    - python
    - simdjson
    - xxhash
    - zlib
  run:
    - libgomp
    - libopenblas
    - joblib
    - numpy
    - pandas >=2
    - python
    - scikit-learn >=1.6
    - scipy >=1.11

tests:
  - script:
      - semisup label datasets/penguins-few-labels.csv --append --out answers.parquet
      - python -c "import semisup; semisup.Em().fit('datasets/penguins-few-labels.csv')"
      - semisup label answers.parquet --method lda --no-predictions
      - semisup label datasets/penguins-few-labels.csv --method lda --append --out answers.xlsx
      - semisup label answers.xlsx --method lda --out answers.jsonl
    files:
      source:
        - datasets/penguins-few-labels.csv

about:
  summary: Classifies rows from a few labeled and many unlabeled ones
