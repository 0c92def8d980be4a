#pragma once

#include "harness/io/input_kind.hpp"
#include "tests/fuzz/fuzzing.hpp"
#include "tests/support/hdf5_files.hpp"

namespace phenoproof {

/// Random bytes would only exercise the HDF5 library. So the bytes choose a sound file, which must read as it
/// was made, or one with up to four faults, which must be refused or read consistently.
template <class Read>
void fuzz_layout(std::string_view bytes, MadeFile (*make)(Choices&), const Read& read) {
  const size_t split = std::min<size_t>(bytes.size(), 24);
  Choices faults(bytes.substr(0, split));
  Choices content(bytes.substr(split));
  MadeFile made = make(content);
  const size_t count = faults.below(5);
  for (size_t i = 0; i < count; ++i) damage(made.nodes, faults);
  const Path path = as_file("", ".h5");
  write_nodes(path, made.nodes);
  if (count == 0) return require(reads_as(read(path, made.matrix), made));
  Names matrices{made.matrix};
  accepts([&] { append(matrices, list_matrices(path)); });
  for (const std::string& matrix : distinct(matrices))
    accepts([&] { require(is_consistent(read(path, matrix))); });
}

}  // namespace phenoproof
