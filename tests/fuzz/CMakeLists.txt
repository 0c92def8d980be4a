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
