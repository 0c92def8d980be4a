phenoproof_library(core core PUBLIC fmt::fmt PRIVATE Boost::headers OpenMP::OpenMP_CXX PkgConfig::icu PkgConfig::xxhash)
phenoproof_library(data data PUBLIC phenoproof_core PRIVATE PkgConfig::highway)
phenoproof_library(numerics numerics PUBLIC phenoproof_data PRIVATE Boost::headers Eigen3::Eigen PkgConfig::highway
  PkgConfig::highway_sort libsvm::svm)
phenoproof_library(expression expression PUBLIC phenoproof_numerics)
phenoproof_library(annotation annotation PUBLIC phenoproof_expression)
phenoproof_library(io io PUBLIC phenoproof_data PRIVATE HDF5::HDF5 PkgConfig::deflate PkgConfig::lzf PkgConfig::pugixml PkgConfig::yaml
  FastFloat::fast_float PkgConfig::highway PkgConfig::isal PkgConfig::zip ZLIB::ZLIB)
phenoproof_library(download download PUBLIC phenoproof_core PRIVATE CURL::libcurl OpenSSL::Crypto)
phenoproof_library(results results PUBLIC phenoproof_io PRIVATE nlohmann_json::nlohmann_json)
phenoproof_library(study study PUBLIC phenoproof_annotation phenoproof_download phenoproof_results PRIVATE cereal::cereal)
phenoproof_library(evaluation evaluation PUBLIC phenoproof_study)
phenoproof_library(inspect inspect PUBLIC phenoproof_study)
