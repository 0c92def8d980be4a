#include "tests/support/expression.hpp"

#include <cmath>

namespace phenoproof {

Cells cells_of(Dataset dataset, Scale scale) {
  Cohort cohort{.name = "cohort",
                .matrix = Matrix(std::move(dataset.matrix)),
                .scale = scale,
                .cells = dataset.cells,
                .genes = dataset.genes,
                .metadata = dataset.metadata};
  cohort.samples = cohort.patients =
      cohort.metadata.contains("sample") ? cohort.metadata.at("sample") : Column(cohort.cells);
  return Cells::all_of(std::make_shared<const Cohort>(std::move(cohort)));
}

Cells cells_of(const Dense& values, Scale scale, Names genes) {
  Dataset dataset{.matrix = sparse_from(values), .genes = std::move(genes)};
  while (dataset.cells.size() < values.size())
    dataset.cells.push_back(fmt::format("C{:05}", dataset.cells.size()));
  while (dataset.genes.size() < values[0].size())
    dataset.genes.push_back(fmt::format("G{:05}", dataset.genes.size()));
  return cells_of(std::move(dataset), scale);
}

double largest_difference(const Numbers& first, const Numbers& second) {
  double largest = first.size() == second.size() && !first.empty() ? 0 : INFINITY;
  for (size_t i = 0; i < std::min(first.size(), second.size()); ++i)
    largest = std::isnan(first[i] - second[i]) ? INFINITY : std::max(largest, std::abs(first[i] - second[i]));
  return largest;
}

void expect_seurat_markers(const Cells& cells, const std::string& column, const Path& recorded,
                           double max_p) {
  const Column& groups = cells.cohort->metadata.at(column);
  const Names& genes = cells.cohort->genes;
  const auto markers =
      find_markers(cells.matrix, cells.scale, genes, groups.codes(), groups.levels().size(), {});
  std::map<std::pair<std::string, std::string>, Marker> ours;
  for (size_t group = 0; group < markers.size(); ++group) {
    for (const Marker& marker : markers[group]) {
      if (marker.p < max_p) ours.emplace(std::pair(groups.levels()[group], genes[marker.gene]), marker);
    }
  }
  const std::vector<Record> theirs = read_records(recorded);
  EXPECT_EQ(ours.size(), theirs.size());
  double worst_change = 0;
  double worst_p = 0;
  for (const Record& row : theirs) {
    const auto found = ours.find({row.at("cluster"), row.at("gene")});
    ASSERT_NE(found, ours.end()) << row.at("cluster") << ' ' << row.at("gene");
    const auto number = [&](const std::string& name) { return std::strtod(row.at(name).c_str(), nullptr); };
    // Below this, a double has too few digits left.
    const auto log_p = [](double p) { return std::log(std::max(p, 1e-300)); };
    worst_change = std::max(worst_change, std::abs(found->second.fold_change / number("avg_log2FC") - 1));
    worst_p = std::max(worst_p, std::abs(log_p(found->second.p) - log_p(number("p_val"))) /
                                    std::max(-log_p(number("p_val")), 1e-6));
  }
  std::cout << theirs.size() << " markers; fold change within " << worst_change << ", log p within "
            << worst_p << '\n';
  EXPECT_LT(worst_change, 1e-6);
  EXPECT_LT(worst_p, 1e-6);
}

double share_agreeing(const Cells& cells, const Column& labels, const Path& recorded) {
  std::map<std::string, std::string> theirs;
  for (const Record& row : read_records(recorded)) theirs[row.at("cell")] = row.at("label");
  const size_t same = indices_where(cells.size(), [&](size_t i) {
                        return theirs.at(cells.cohort->cells[cells.rows[i]]) == labels[i];
                      }).size();
  std::cout << same << " of " << theirs.size() << " labels agree\n";
  return static_cast<double>(same) / static_cast<double>(theirs.size());
}

}  // namespace phenoproof
