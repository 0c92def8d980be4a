find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

pybind11_add_module(_core NO_EXTRAS held_anndata.cpp module.cpp)
target_link_libraries(_core PRIVATE phenoproof_app)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
# pybind11 hides the module's symbols, which GCC objects to in types that hold the library's.
target_compile_options(_core PRIVATE -Wno-attributes)

# With build/python on PYTHONPATH, the package runs from the build.
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY phenoproof)
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} phenoproof/*.py)
foreach(name IN LISTS package_files)
  configure_file(${name} ${name} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS _core DESTINATION phenoproof)
  install(TARGETS phenoproof DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
