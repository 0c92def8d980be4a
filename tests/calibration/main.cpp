#include <iostream>

#include "harness/core/text.hpp"
#include "tests/calibration/calibration.hpp"

int main(int argc, char** argv) {
  using namespace phenoproof;
  const Names arguments(argv + 1, argv + argc);
  if (arguments.size() < 2 || parse_number(arguments[0]).value_or(0) < 1 || !parse_number(arguments[1])) {
    std::cerr << "usage: phenoproof_calibration COHORTS EFFECT [leaky]\n";
    return 2;
  }
  std::cout << calibrate({.cohorts = static_cast<size_t>(*parse_number(arguments[0])),
                          .effect = *parse_number(arguments[1]),
                          .leaky = arguments.back() == "leaky"})
                   .describe()
            << '\n';
}
