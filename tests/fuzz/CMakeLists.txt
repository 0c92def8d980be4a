# phenoproof_fuzzer(NAME targets) builds NAME_fuzzer.cpp as fuzz_NAME, which scripts/fuzz runs.
function(phenoproof_fuzzer name)
  add_executable(fuzz_${name} ${name}_fuzzer.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

phenoproof_fuzzer(gene_files phenoproof_io)
phenoproof_fuzzer(table phenoproof_io)
phenoproof_fuzzer(study phenoproof_app)
phenoproof_fuzzer(workbook phenoproof_io PkgConfig::zip)

add_library(phenoproof_hdf5_files STATIC ../support/hdf5_files.cpp)
target_link_libraries(phenoproof_hdf5_files PUBLIC phenoproof_io PRIVATE HDF5::HDF5 PkgConfig::lzf)
foreach(name h5ad loom matrix_market tenx)
  phenoproof_fuzzer(${name} phenoproof_hdf5_files)
endforeach()
