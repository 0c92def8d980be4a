#pragma once

#include <optional>

#include "harness/io/setting.hpp"

namespace phenoproof {

enum class OptionKind {
  number,
  count,
  flag,
  /// Only one of its words.
  word,
  /// The name of a metadata column.
  column,
  /// A positive number for each class, by name.
  class_weights,
  /// A gene list. A method is handed it as plain names.
  genes,
  /// Files of gene sets. A method finds them in its FitContext.
  gene_sets,
  /// Another method of the study, whose labels of the training cells this one is handed.
  method,
  text,
  /// Checked by whatever reads it.
  any
};

/// An option, declared once: parsing, validation and `phenoproof list` all come from this.
struct OptionSpec {
  std::string name;
  OptionKind kind;
  /// Without one the option must be given.
  std::string default_value;
  std::string help;
  double least = 0;
  double most = 1e15;
  /// Accepted whatever the kind.
  Names words = {};
};

using OptionSpecs = std::vector<OptionSpec>;

/// A default in brackets is a list.
Setting default_of(const OptionSpec& spec);

/// The given options, checked, with the defaults filled in.
Setting resolve_options(const OptionSpecs& specs, const Setting& given);

/// "number from 0 to 2, or search".
std::string describe_values(const OptionSpec& spec);

/// The weights of a class_weights option that is a map, in the order of `classes`.
std::vector<double> weights_by_class(const Setting& weights, const Names& classes);

}  // namespace phenoproof
