cmake_minimum_required(VERSION 4.4)
project(phenoproof VERSION 0.1.0 DESCRIPTION "Tests whether a result that links single cells to patient outcomes holds up"
  LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "phenoproof needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}. "
    "Set CC and CXX to a newer one, and delete ${PROJECT_BINARY_DIR}/CMakeCache.txt. docs/install.md says how to get one.")
endif()

option(PHENOPROOF_TESTS "Build the tests and benchmarks" ON)
option(PHENOPROOF_PYTHON "Build the Python package; needs pybind11" OFF)
option(PHENOPROOF_WERROR "Treat warnings as errors" OFF)
option(PHENOPROOF_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(PHENOPROOF_FUZZ "Build the fuzzers, under the sanitizers; needs clang 22" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The same objects go into the program, the shared library and the Python module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# What is installed finds its libraries where the build did, as in a conda environment.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Most of the time of compiling and linting goes into library headers, which a batch of sources reads once.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile the sources of a folder in batches")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
# Of -O3, only the vectoriser repays its time in the build.
string(REPLACE "-O3" "-O2 -ftree-vectorize" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(cmake/dependencies.cmake)
include(cmake/library.cmake)

add_subdirectory(harness)
add_subdirectory(methods)
add_subdirectory(perturbations)
add_subdirectory(reports)
add_subdirectory(app)
if(PHENOPROOF_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD AND NOT PHENOPROOF_SANITIZE AND NOT PHENOPROOF_FUZZ)
  include(cmake/install.cmake)
endif()

if(PHENOPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PHENOPROOF_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
