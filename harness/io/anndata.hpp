#pragma once

#include "harness/io/data_frame.hpp"

namespace phenoproof {

struct H5adOptions {
  /// X, raw, layers/NAME, obsm/NAME, or one of the feature types of X.
  std::string matrix = "X";
  /// The column of `var` with the genes' symbols; by default one of the usual ones, or their ids.
  std::string symbols = {};
  /// obsm/NAME; by default a UMAP or else a t-SNE, if there is one.
  std::string embedding = {};
};

/// The parts of an AnnData, in a file or in a caller's memory.
class AnnData {
 public:
  virtual ~AnnData() = default;

  /// What H5adOptions::matrix can be.
  Names choices() const;
  /// Its `obs` and one matrix.
  Dataset read(const H5adOptions& options) const;

 protected:
  virtual std::string where() const = 0;
  /// Those that it has of X, raw, layers/NAME and obsm/NAME.
  virtual Names matrices() const = 0;
  /// Of obs, var, raw for that matrix's genes, or obsm/NAME, which gives null unless it is a data frame.
  virtual std::unique_ptr<DataFrame> frame(const std::string& name) const = 0;
  virtual std::array<size_t, 2> shape(const std::string& matrix) const = 0;
  virtual SparseRows values(const std::string& matrix) const = 0;
  virtual Layouts layouts(size_t cells) const = 0;
  /// As scanpy's log1p records it; 0 if it does not.
  virtual double log_base() const = 0;

 private:
  Names feature_types() const;
  void read_values(const std::string& matrix, Dataset& dataset) const;
  void read_measurements(const std::string& matrix, Dataset& dataset) const;
};

}  // namespace phenoproof
