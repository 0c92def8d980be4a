#include "harness/io/hdf5_frame.hpp"

#include <utility>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

Indices read_codes(const Hdf5Object& codes, size_t categories) {
  Indices checked;
  for (const int64_t code : codes.read<int64_t>()) {
    if ((code < -1 && code != kMissingInR) || std::cmp_greater_equal(code, categories))
      throw InputError("{}: it has the code {}, but only {} categories.", codes.where(), code, categories);
    checked.push_back(code < 0 ? kAbsent : static_cast<uint32_t>(code));
  }
  return checked;
}

// Plain values, or values with a mask of the missing ones.
Names read_masked(const Hdf5Object& object) {
  if (!object.is_group()) return object.read_text();
  Names values = object.child("values").read_text();
  const std::vector<int64_t> mask = object.child("mask").read<int64_t>();
  if (mask.size() != values.size())
    throw InputError("{}: its mask and values differ in length.", object.where());
  for (size_t i = 0; i < values.size(); ++i) {
    if (mask[i] != 0) values[i].clear();
  }
  return values;
}

}  // namespace

Hdf5Frame::Hdf5Frame(const Hdf5Object& file, const std::string& name, const std::string& labels)
    : frame_(file.child(name)) {
  if (!frame_.is_group()) throw InputError("{}: expected a table, found an array.", where());
  if (frame_.is_compound() && file.has(labels)) labels_ = file.child(labels);
}

std::string Hdf5Frame::index() const {
  const Names named = frame_.is_compound() ? frame_.children() : frame_.attribute("_index");
  return named.empty() ? "_index" : named[0];
}

Names Hdf5Frame::columns() const {
  if (frame_.has_attribute("column-order")) return frame_.attribute("column-order");
  Names names = frame_.children();
  std::erase(names, index());
  std::erase(names, "__categories");
  return names;
}

Hdf5Frame::Coded Hdf5Frame::read_coded(const std::string& name) const {
  const auto categorical = [](const Hdf5Object& codes, const Hdf5Object& categories) {
    Coded coded{read_masked(categories), {}};
    coded.codes = read_codes(codes, coded.levels.size());
    return coded;
  };
  const auto lock = lock_hdf5();
  const Hdf5Object column = frame_.child(name);
  if (column.has("codes")) return categorical(column.child("codes"), column.child("categories"));
  if (frame_.has("__categories/" + name)) return categorical(column, frame_.child("__categories/" + name));
  if (labels_ && labels_->has(name + "_categories"))
    return categorical(column, labels_->child(name + "_categories"));
  return {read_masked(column)};
}

bool Hdf5Frame::has_one_value_a_row(const std::string& column) const {
  const std::vector<size_t> shape = frame_.child(column).shape();
  return shape.size() < 2 || (shape.size() == 2 && shape[1] == 1);
}

Layouts layouts_in(const Hdf5Object& file, const std::string& group, size_t cells) {
  const auto read = [file, cells](const std::string& name) {
    const std::vector<size_t> shape = file.child(name).shape();
    Layout layout;
    if (shape.size() != 2 || shape[0] != cells || shape[1] < 2) return layout;
    const std::vector<float> values = file.child(name).read<float>();
    for (size_t i = 0; i < cells; ++i) layout.push_back({values[i * shape[1]], values[i * shape[1] + 1]});
    return layout;
  };
  return {file.where(), file.paths_in(group), read};
}

}  // namespace phenoproof
