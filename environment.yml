# All that the build needs, without root: conda env create --file environment.yml
name: phenoproof
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64 >=16
  - gxx_linux-64 >=16
  - cmake >=4.4
  - ninja
  - pkg-config
  - cereal
  - cli11
  - eigen
  - fast_float
  - fmt
  - hdf5
  - icu
  - isa-l
  - libboost-devel
  - libcurl
  - libdeflate
  - libhwy
  - liblzf
  - libsvm
  - libzip
  - nlohmann_json
  - openssl
  - pugixml
  - xxhash
  - yaml-cpp
  - zlib
  - python >=3.10
  - pip
  - pybind11
  - scikit-build-core >=1.0
  - anndata
  - pandas
