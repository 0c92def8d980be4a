# A front for CMake that also installs what is missing. CMAKE_FLAGS is passed to the configure step.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_GENERATOR ?= Ninja

.PHONY: build demo test baseline picture benchmark configure

build: configure
	cmake --build build --parallel $(JOBS) --target phenoproof

demo: build
	build/phenoproof run configs/demo.yaml --out results/demo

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

configure:
	@scripts/install-packages
	cmake -S . -B build --log-level=WARNING $(CMAKE_FLAGS)
