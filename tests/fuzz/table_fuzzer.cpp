#include "harness/io/delimited.hpp"
#include "harness/io/text_matrix.hpp"
#include "tests/fuzz/fuzzing.hpp"

using namespace phenoproof;

FUZZ(bytes) {
  const Path path = as_file(bytes, ".csv");
  accepts([&] {
    const TextTable table = read_text_table(path);
    require(table.header.size() == table.columns.size());
  });
  accepts([&] {
    const Dataset dataset = read_text_matrix(path, {}, MissingValues::as_nan);
    require(dataset.matrix.rows() == dataset.cells.size());
    require(dataset.matrix.columns() == dataset.genes.size());
  });
}
