#pragma once

#include "harness/numerics/ranks.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {

inline std::vector<Record> two_groups_table(const std::string& name, const Record& wanted = {}) {
  return read_records(source_folder() / "tests/reference/two_groups" / (name + ".csv.gz"), wanted);
}

/// By gene, then sample.
inline std::vector<Numbers> two_groups_genes() {
  std::vector<Numbers> genes(30);
  for (const Record& record : two_groups_table("values"))
    genes.at(std::stoul(record.at("gene"))).push_back(std::stod(record.at("value")));
  return genes;
}

}  // namespace phenoproof
