#include <rapidcheck.h>

#include "harness/core/parallel.hpp"
#include "harness/core/random.hpp"
#include "harness/io/input_kind.hpp"
#include "harness/io/loom_reader.hpp"
#include "harness/io/matrix_market.hpp"
#include "harness/io/tenx_reader.hpp"
#include "tests/support/hdf5_files.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

void expect_for_seeded_cases(int cases, const std::function<void()>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

std::string any_choices() {
  return *rc::gen::container<std::string>(200, rc::gen::resize(100, rc::gen::arbitrary<char>()));
}

struct BinaryFormat {
  MadeFile (*make)(Choices&);
  Dataset (*read)(const Path&, const std::string&);
  InputKind kind;
};

const std::array<BinaryFormat, 3> kBinaryFormats{
    {{make_h5ad, [](const Path& path, const std::string& matrix) { return read_h5ad(path, {matrix}); },
      InputKind::h5ad},
     {make_tenx, read_tenx, InputKind::tenx_h5},
     {make_loom, [](const Path& path, const std::string& matrix) { return read_loom(path, {matrix}); },
      InputKind::loom}}};

TEST(BinaryProperties, StorageDoesNotChangeWhatIsRead) {
  const Scratch folder;
  for (const BinaryFormat& format : kBinaryFormats) {
    expect_for_seeded_cases(60, [&] {
      const std::string bytes = any_choices();
      Choices choices(bytes);
      const MadeFile made = format.make(choices);
      write_nodes(folder / "made", made.nodes);
      RC_ASSERT(kind_of_input(folder / "made") == format.kind);
      RC_ASSERT(reads_as(format.read(folder / "made", made.matrix), made));
    });
  }
}

TEST(BinaryProperties, ADamagedFileIsRefusedOrConsistentAndACutOneIsRefused) {
  const Scratch folder;
  for (const BinaryFormat& format : kBinaryFormats) {
    expect_for_seeded_cases(60, [&] {
      const std::string bytes = any_choices();
      Choices choices(bytes);
      MadeFile made = format.make(choices);
      damage(made.nodes, choices);
      write_nodes(folder / "made", made.nodes);
      try {
        RC_ASSERT(is_consistent(format.read(folder / "made", made.matrix)));
      } catch (const InputError& error) {
        RC_ASSERT(std::string(error.what()).starts_with((folder / "made").string()));
      }
      resize_file(folder / "made", file_size(folder / "made") * choices.below(256) / 256);
      RC_ASSERT_THROWS_AS(format.read(folder / "made", made.matrix), InputError);
    });
  }
}

TEST(BinaryProperties, MatrixMarketReadsInAnyOrderAndSpelling) {
  const Scratch folder;
  expect_for_seeded_cases(100, [&] {
    const std::string bytes = any_choices();
    Choices choices(bytes);
    const MadeFile made = make_loom(choices);
    const size_t cells = made.cells.size();
    const size_t genes = made.genes.size();
    const bool turned = cells != genes && choices.below(2) == 1;
    const auto line = [&](size_t gene, size_t cell, double value) {
      return fmt::format(
          fmt::runtime(Names{"{} {} {}\n", " {}\t{}  {:e} \r\n", "{}e0 {} {:+.1f}\n\n"}[choices.below(3)]),
          turned ? cell : gene, turned ? gene : cell, value);
    };
    Names lines;
    for (size_t k = 0; k < cells * genes; ++k)
      lines.push_back(line(k % genes + 1, k / genes + 1, made.values[k / genes][k % genes]));
    Random(hash_of(bytes)).shuffle(lines);
    const std::string text = std::accumulate(lines.begin(), lines.end(),
                                             "%%MatrixMarket matrix coordinate real general\n%\n" +
                                                 line(genes, cells, static_cast<double>(lines.size())));
    RC_ASSERT(dense_from(Matrix(read_matrix_market(folder.write("m.mtx", text), cells, genes))) ==
              made.values);
    const Path cut = folder.write("m.mtx", text.substr(0, text.size() - lines.back().size()));
    RC_ASSERT_THROWS_AS(read_matrix_market(cut, cells, genes), InputError);
  });
}

}  // namespace
}  // namespace phenoproof
