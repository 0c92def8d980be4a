# A front for CMake that also installs the libraries that are missing. It needs GCC 16 and CMake 4.4.
# CMAKE_FLAGS is passed to the configure step.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# The one that sees the system's packages.
PYTHON ?= /usr/bin/python3
export CMAKE_GENERATOR ?= Ninja

.PHONY: build demo test baseline picture benchmark compare deb configure

build: configure
	cmake --build build --parallel $(JOBS) --target phenoproof

demo: build
	build/phenoproof run configs/demo.yaml --out results/demo

test: MORE_PACKAGES = dpkg-dev file pybind11-dev python3-anndata python3-dev python3-jsonschema python3-pytest \
  python3-sklearn python3-yaml
test: MORE_FLAGS = -DPHENOPROOF_PYTHON=ON -DPython_EXECUTABLE=$(shell command -v $(PYTHON))
test: configure
	cmake --build build --parallel $(JOBS)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure

baseline: demo
	cd results/demo && cp cells.csv.gz metrics.csv overlap.csv provenance.json verdicts.csv ../../tests/demo_baseline

picture: demo
	cp results/demo/figures/overview.svg docs/demo.svg

benchmark: configure
	cmake --build build --parallel $(JOBS) --target phenoproof_benchmarks
	build/tests/phenoproof_benchmarks

compare: MORE_PACKAGES = pybind11-dev python3-dev time
compare: MORE_FLAGS = -DPHENOPROOF_PYTHON=ON -DPython_EXECUTABLE=$(shell command -v $(PYTHON))
compare: configure
	cmake --build build --parallel $(JOBS) --target phenoproof phenoproof_benchmarks _core
	PYTHONPATH=build/python $(PYTHON) tests/benchmarks/compare.py build/inputs $(ARGUMENTS)

deb: MORE_PACKAGES = dpkg-dev file
deb: configure
	cmake --build build --parallel $(JOBS) --target phenoproof phenoproof_shared
	cd build && cpack

configure:
	@scripts/install-packages $(MORE_PACKAGES)
	cmake -S . -B build --log-level=WARNING $(MORE_FLAGS) $(CMAKE_FLAGS)
