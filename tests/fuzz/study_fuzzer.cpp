#include "app/registry.hpp"
#include "harness/study/study.hpp"
#include "tests/fuzz/fuzzing.hpp"

using namespace phenoproof;

FUZZ(bytes) {
  static const Registry registry = built_in_registry();
  accepts([&] {
    parse_study(parse_yaml(std::string(bytes), "study.yaml"), "study.yaml", registry).resolved.canonical();
  });
}
