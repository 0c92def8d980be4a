#include <cmath>

#include "harness/data/number_reader.hpp"
#include "harness/io/delimited.hpp"
#include "harness/io/text_matrix.hpp"
#include "tests/fuzz/fuzzing.hpp"

using namespace phenoproof;

// The matrix reader's short cuts must give what reading field by field does.
static void require_same_values(const Path& path, const Dataset& dataset) {
  const Matrix matrix(dataset.matrix);
  DelimitedReader reader(path, Bytes::utf8);
  for (size_t row = 0; reader.next(); ++row) {
    size_t column = reader.header().size() - matrix.columns();
    for (const float value : matrix.dense_row(row)) {
      const std::optional<double> number = NumberReader().read(reader.fields()[column++]);
      require(number ? static_cast<float>(*number) == value : std::isnan(value));
    }
  }
}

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
    require(accepts([&] { require_same_values(path, dataset); }));
  });
}
