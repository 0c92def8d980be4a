#include "harness/io/workbook.hpp"
#include "tests/fuzz/fuzzing.hpp"
#include "tests/support/workbooks.hpp"

using namespace phenoproof;

// Checksums would stop nearly every change to an archive, so other input is a line of XML for each part.
FUZZ(bytes) {
  const Path path = as_file(bytes, ".xlsx");
  if (!bytes.starts_with("PK")) write_workbook(path, split_words(bytes, "\n"));
  accepts([&] {
    const TextTable table = read_workbook(path);
    require(table.header.size() == table.columns.size());
  });
}
