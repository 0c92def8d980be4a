find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

phenoproof_library(calibration_trials calibration PUBLIC phenoproof_app)
add_executable(phenoproof_calibration calibration/main.cpp)
target_link_libraries(phenoproof_calibration PRIVATE phenoproof_calibration_trials)

file(GLOB test_sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp reference/*.cpp end_to_end/*.cpp)
add_executable(phenoproof_tests ${test_sources})
target_link_libraries(phenoproof_tests PRIVATE phenoproof_calibration_trials GTest::gmock GTest::gtest_main PkgConfig::highway
  PkgConfig::pugixml PkgConfig::zip rapidcheck)
target_link_libraries(phenoproof_tests PRIVATE HDF5::HDF5 PkgConfig::lzf ZLIB::ZLIB)
target_compile_definitions(phenoproof_tests PRIVATE
  PHENOPROOF_BINARY="$<TARGET_FILE:phenoproof>" PHENOPROOF_SOURCE="${PROJECT_SOURCE_DIR}")
# The time goes into the product's code, so optimising the tests' own would only slow the build.
target_compile_options(phenoproof_tests PRIVATE -O0)
add_dependencies(phenoproof_tests phenoproof)
# Tests run side by side, where threads that spin while they wait would starve each other.
gtest_discover_tests(phenoproof_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

file(GLOB benchmark_sources CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(phenoproof_benchmarks ${benchmark_sources})
target_link_libraries(phenoproof_benchmarks PRIVATE phenoproof_app benchmark::benchmark_main PkgConfig::highway)
set_source_files_properties(benchmarks/product_benchmark.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(PHENOPROOF_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -ra -p no:cacheprovider ${file})
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 900 ENVIRONMENT_MODIFICATION
      "PATH=path_list_prepend:${PROJECT_BINARY_DIR};PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;OMP_WAIT_POLICY=set:passive")
  endforeach()
endif()
