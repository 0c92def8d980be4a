#pragma once

#include <optional>

#include "harness/data/cohort.hpp"
#include "harness/io/hdf5.hpp"

namespace phenoproof {

/// A table of cells or genes: a data frame of any version of anndata, or a loom file's attributes.
class Hdf5Frame {
 public:
  /// anndata 0.6 keeps the labels of a compound table apart, in the group `labels` of the file.
  Hdf5Frame(const Hdf5Object& file, const std::string& name, const std::string& labels = "uns");

  std::string where() const { return frame_.where(); }
  /// anndata's column of names.
  std::string index() const;
  /// Without the index.
  Names columns() const;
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

 private:
  struct Coded {
    Names levels;
    Indices codes;
  };
  Coded read_coded(const std::string& name) const;

  Hdf5Object frame_;
  std::optional<Hdf5Object> labels_;
};

/// Fills in the embedding that is named, as GROUP/NAME, or else a UMAP or t-SNE of the group if it has one.
void read_embedding(const Hdf5Object& file, const std::string& group, const std::string& named,
                    Dataset& dataset);

}  // namespace phenoproof
