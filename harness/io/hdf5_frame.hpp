#pragma once

#include "harness/io/data_frame.hpp"
#include "harness/io/hdf5.hpp"

namespace phenoproof {

/// A data frame of any version of anndata, or a loom file's attributes.
class Hdf5Frame : public DataFrame {
 public:
  /// anndata 0.6 keeps the labels of a compound table apart, in the group `labels` of the file.
  Hdf5Frame(const Hdf5Object& file, const std::string& name, const std::string& labels = "uns");

  std::string where() const override { return frame_.where(); }
  std::string index() const override;
  Names columns() const override;

 private:
  Coded read_coded(const std::string& name) const override;
  bool has_one_value_a_row(const std::string& column) const override;

  Hdf5Object frame_;
  std::optional<Hdf5Object> labels_;
};

Layouts layouts_in(const Hdf5Object& file, const std::string& group, size_t cells);

}  // namespace phenoproof
