phenoproof_library(app . PUBLIC
  phenoproof_baselines phenoproof_evaluation phenoproof_inspect phenoproof_pencil phenoproof_perturbations phenoproof_reports
  phenoproof_blood_to_tumour phenoproof_centroid phenoproof_command
  phenoproof_manascore phenoproof_pencil_stable phenoproof_signatures phenoproof_state_axis
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

# Everything that a stored step's result can depend on.
file(GLOB_RECURSE step_sources CONFIGURE_DEPENDS ../harness/*.?pp ../methods/*.?pp ../perturbations/*.?pp)
list(JOIN step_sources "\n" source_list)
file(GENERATE OUTPUT step_sources.txt CONTENT "${source_list}\n")
add_custom_command(
  OUTPUT build_info.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=build_info.cpp -DSOURCE_LIST=step_sources.txt -DVERSION=${PROJECT_VERSION}
          "-DTOOLCHAIN=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS} ${CMAKE_SYSTEM_PROCESSOR}"
          -DDEMO=${PROJECT_SOURCE_DIR}/configs/demo.yaml -P ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake
  DEPENDS ${step_sources} ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake ${PROJECT_SOURCE_DIR}/configs/demo.yaml
  VERBATIM)
target_sources(phenoproof_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)

add_executable(phenoproof main.cpp)
target_link_libraries(phenoproof PRIVATE phenoproof_app)
set_target_properties(phenoproof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
