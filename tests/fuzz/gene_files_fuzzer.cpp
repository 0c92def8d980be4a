#include "harness/io/gene_files.hpp"
#include "tests/fuzz/fuzzing.hpp"

using namespace phenoproof;

FUZZ(bytes) {
  const Path path = as_file(bytes, ".txt");
  accepts([&] {
    for (const NamedGenes& set : read_gmt(path)) require(!set.genes.empty());
  });
  accepts([&] { read_gene_names(path); });
  accepts([&] { read_renames(path); });
}
