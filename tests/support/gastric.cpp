#include "tests/support/gastric.hpp"

#include "harness/io/delimited.hpp"

namespace phenoproof {

std::vector<Numbers> GastricCohort::standardised(const std::vector<Record>& genes) const {
  std::vector<Numbers> values(genes.size());
  DelimitedReader reader(folder / "expression.csv.gz");
  while (reader.next()) {
    for (size_t j = 0; j < genes.size(); ++j) {
      if (genes[j].at("gene") != reader.fields()[0]) continue;
      const double centre = std::stod(genes[j].at("mean"));
      const double deviation = std::stod(genes[j].at("sd"));
      for (size_t i = 1; i < reader.fields().size(); ++i)
        values[j].push_back((parse_number(reader.fields()[i]).value() - centre) / deviation);
    }
  }
  return values;
}

}  // namespace phenoproof
