# Run at build time: writes OUTPUT with VERSION, the text of DEMO, and a hash of TOOLCHAIN and the files listed in SOURCE_LIST.
file(STRINGS ${SOURCE_LIST} sources)
set(hashes "${TOOLCHAIN}")
foreach(source IN LISTS sources)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 build_id "${hashes}")
string(SUBSTRING ${build_id} 0 16 build_id)
file(READ ${DEMO} demo)
file(WRITE ${OUTPUT} "#include \"app/build_info.hpp\"
const char* const phenoproof::kVersion = \"${VERSION}\";
const char* const phenoproof::kBuildId = \"${build_id}\";
const char* const phenoproof::kDemoStudy = R\"yaml(${demo})yaml\";
")
