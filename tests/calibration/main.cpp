#include <iostream>

#include "harness/core/text.hpp"
#include "tests/calibration/calibration.hpp"
#include "tests/calibration/false_findings.hpp"

int main(int argc, char** argv) {
  using namespace phenoproof;
  const Names arguments(argv + 1, argv + argc);
  if (arguments.size() == 3 && arguments[0] == "pencil_stable" &&
      parse_number(arguments[1]).value_or(0) >= 1) {
    const FalseFindings found =
        count_false_findings(static_cast<size_t>(*parse_number(arguments[1])), arguments[2]);
    std::cout << "cells kept in " << found.share << " of the cohorts; mean training AUC "
              << found.mean_training_auc << '\n';
    return 0;
  }
  if (arguments.size() < 2 || parse_number(arguments[0]).value_or(0) < 1 || !parse_number(arguments[1])) {
    std::cerr << "usage: phenoproof_calibration COHORTS EFFECT [leaky]\n       phenoproof_calibration "
                 "pencil_stable COHORTS SIZE\n";
    return 2;
  }
  std::cout << calibrate({.cohorts = static_cast<size_t>(*parse_number(arguments[0])),
                          .effect = *parse_number(arguments[1]),
                          .leaky = arguments.back() == "leaky"})
                   .describe()
            << '\n';
}
