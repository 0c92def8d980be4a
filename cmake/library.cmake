add_library(phenoproof_options INTERFACE)
target_include_directories(phenoproof_options INTERFACE ${PROJECT_SOURCE_DIR})
# Contraction, Eigen's own threads and its fitting of blocks to the cache would make results depend on the machine.
target_compile_options(phenoproof_options INTERFACE
  -ffp-contract=off -fno-semantic-interposition -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${PHENOPROOF_WERROR}>:-Werror>)
target_compile_definitions(phenoproof_options INTERFACE EIGEN_DONT_PARALLELIZE EIGEN_NO_CPUID)
if(PHENOPROOF_FUZZ)
  target_compile_options(phenoproof_options INTERFACE -fsanitize=fuzzer-no-link)
endif()
if(PHENOPROOF_SANITIZE OR PHENOPROOF_FUZZ)
  # Under the sanitizers GCC reports uninitialised values inside <regex> that are not.
  target_compile_options(phenoproof_options INTERFACE
    -fsanitize=address,undefined -fno-sanitize-recover=all $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  target_compile_definitions(phenoproof_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(phenoproof_options INTERFACE -fsanitize=address,undefined)
endif()

# phenoproof_library(NAME FOLDER [PUBLIC targets] [PRIVATE targets]) builds the folder's sources as phenoproof_NAME.
function(phenoproof_library name folder)
  cmake_parse_arguments(LINK "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  foreach(source IN LISTS sources)
    # A Highway kernel includes itself once for each instruction set.
    file(STRINGS ${source} is_kernel REGEX "HWY_TARGET_INCLUDE")
    if(is_kernel)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  add_library(phenoproof_${name} STATIC ${sources})
  target_link_libraries(phenoproof_${name} PUBLIC phenoproof_options ${LINK_PUBLIC} PRIVATE ${LINK_PRIVATE})
  set_property(GLOBAL APPEND PROPERTY PHENOPROOF_LIBRARIES phenoproof_${name})
endfunction()
