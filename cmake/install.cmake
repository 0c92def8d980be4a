# `cmake --install` and `cpack`: the program, the library with its CMake package, and the docs.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# As one shared library, it spares those who build on it all of its dependencies but fmt.
get_property(libraries GLOBAL PROPERTY PHENOPROOF_LIBRARIES)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(phenoproof_shared SHARED ${objects})
set(series ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(phenoproof_shared PROPERTIES OUTPUT_NAME phenoproof EXPORT_NAME phenoproof SOVERSION ${series})
target_link_libraries(phenoproof_shared PUBLIC fmt::fmt PRIVATE phenoproof_app)
target_include_directories(phenoproof_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/phenoproof>)
target_compile_features(phenoproof_shared INTERFACE cxx_std_23)
target_compile_options(phenoproof_shared INTERFACE -ffp-contract=off)

# No package can supply the libstdc++ of a GCC that is not the system's, so a copy goes with the program.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so OUTPUT_VARIABLE runtime
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${runtime} runtime)
if(NOT runtime MATCHES "^/usr/lib")
  install(FILES ${runtime} DESTINATION ${CMAKE_INSTALL_LIBDIR}/phenoproof RENAME libstdc++.so.6)
  file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(phenoproof PROPERTIES INSTALL_RPATH $ORIGIN/${libraries_from_program}/phenoproof)
  set_target_properties(phenoproof_shared PROPERTIES INSTALL_RPATH $ORIGIN/phenoproof)
endif()

install(TARGETS phenoproof)
install(TARGETS phenoproof_shared EXPORT phenoproof-targets)
install(DIRECTORY app harness DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/phenoproof FILES_MATCHING PATTERN *.hpp)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/phenoproof)
write_basic_package_version_file(phenoproof-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT phenoproof-targets NAMESPACE phenoproof:: DESTINATION ${package})
install(FILES cmake/phenoproof-config.cmake ${PROJECT_BINARY_DIR}/phenoproof-config-version.cmake DESTINATION ${package})

install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY configs docs examples TYPE DOC PATTERN __pycache__ EXCLUDE PATTERN results EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The phenoproof authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "librsvg2-bin, libfmt-dev")
include(CPack)
