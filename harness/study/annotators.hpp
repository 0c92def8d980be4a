#pragma once

#include "harness/annotation/annotation.hpp"
#include "harness/core/hash.hpp"
#include "harness/study/cohort_spec.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// A `cluster` or `annotate` step, ready to run on some cells.
struct Annotator {
  /// Of all that it depends on besides the cells' values: its options, its files and the columns that it
  /// reads.
  Digest identity;
  /// Reads its files, so that a stored result spares that too.
  std::function<Annotation()> run;
};

/// The arguments must outlive it.
Annotator make_annotator(const Setting& step, const Cells& cells, InputFiles& files);

}  // namespace phenoproof
