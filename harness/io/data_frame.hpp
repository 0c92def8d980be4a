#pragma once

#include <functional>
#include <optional>

#include "harness/data/cohort.hpp"

namespace phenoproof {

/// A table of cells or genes, whose columns are read when they are wanted.
class DataFrame {
 public:
  virtual ~DataFrame() = default;

  virtual std::string where() const = 0;
  /// anndata's column of names.
  virtual std::string index() const = 0;
  /// Without the index.
  virtual Names columns() const = 0;
  /// The first of these that is a column, whatever the letter case.
  std::optional<std::string> find(const Names& candidates) const;

  /// Missing values are empty.
  Names values(const std::string& column) const;
  /// Throws if one is missing.
  Names names(const std::string& column) const;
  /// Those columns that have one value a row.
  Table read(const Names& columns, size_t rows) const;

  /// Fills in the genes' other names, from `symbols` or else a usual column, and their biotypes.
  void describe_genes(const std::string& symbols, Dataset& dataset) const;

 protected:
  struct Coded {
    Names levels;
    /// Without any, there is a level for each row.
    std::optional<Indices> codes = {};
  };
  /// Several threads may call it at once.
  virtual Coded read_coded(const std::string& name) const = 0;
  virtual bool has_one_value_a_row(const std::string& /*column*/) const { return true; }
};

/// In its shortest form. NaN is empty.
std::string real_text(float value);
std::string real_text(double value);

/// Matrices with a row for each cell, which may lay them out.
struct Layouts {
  std::string where;
  /// As GROUP/NAME.
  Names names;
  /// The first two columns; empty unless it has those, for each cell.
  std::function<Layout(const std::string& name)> read;

  /// Fills in the embedding that is named, or else a UMAP or t-SNE if there is one.
  void choose(const std::string& named, Dataset& dataset) const;
};

}  // namespace phenoproof
