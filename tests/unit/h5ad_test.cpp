#include "harness/io/h5ad_reader.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "harness/io/hdf5_matrix.hpp"
#include "tests/support/hdf5_files.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

using Integers = std::vector<int64_t>;
using Fill = std::function<void(const Hdf5Object& file)>;

const Dense kValues{{1, 0, 2}, {0, 3e9F, 0}};

// A file of two cells by three genes, which `fill` completes.
Dataset read_made(const Fill& fill, const std::string& matrix = "X") {
  const Scratch folder;
  const Hdf5Object file = Hdf5Object::create(folder / "made.h5ad");
  file.add_group("obs").add_dataset("_index", Names{"c1", "c2"});
  file.add_group("var").add_dataset("_index", Names{"A", "B", "C"});
  fill(file);
  if (!file.has("X")) file.add_dataset("X", std::vector<double>{1, 0, 2, 0, 3e9, 0}, {2, 3});
  file.save();
  return read_h5ad(folder / "made.h5ad", {matrix});
}

Fill sparse(const std::string& format, const Integers& offsets, const Integers& indices,
            const Integers& values) {
  return [=](const Hdf5Object& file) {
    const Hdf5Object group = file.add_group("X");
    group.set_attribute("encoding-type", format);
    group.set_attribute("shape", Integers{2, 3});
    group.add_dataset("indptr", offsets);
    group.add_dataset("indices", indices);
    group.add_dataset("data", values);
  };
}

Fill categorical(const Integers& codes) {
  return [=](const Hdf5Object& file) {
    const Hdf5Object group = file.child("obs").add_group("response");
    group.add_dataset("categories", Names{"a", "b", "c"});
    group.add_dataset("codes", codes);
  };
}

TEST(H5ad, DenseCsrAndCscAgree) {
  for (const Fill& fill :
       {Fill([](const Hdf5Object&) {}), sparse("csr_matrix", {0, 2, 3}, {2, 0, 1}, {2, 1, 3'000'000'000}),
        sparse("csc_matrix", {0, 1, 2, 3}, {0, 1, 0}, {1, 3'000'000'000, 2})}) {
    EXPECT_EQ(dense_from(Matrix(read_made(fill).matrix)), kValues);
  }
}

TEST(H5ad, CorruptMatricesAreRefused) {
  EXPECT_THAT(error_of([] { read_made(sparse("csr_matrix", {0, -2, 3}, {0, 2, 1}, {1, 2, 3})); }),
              HasSubstr("corrupt"));
  EXPECT_THAT(error_of([] { read_made(sparse("csr_matrix", {0, 2, 3}, {0, 7, 1}, {1, 2, 3})); }),
              HasSubstr("index 7"));
  const Fill with_nan = [](const Hdf5Object& file) {
    file.add_dataset("X", std::vector<double>(6, kMissing), {2, 3});
  };
  EXPECT_THAT(error_of([&] { read_made(with_nan); }), HasSubstr("missing or infinite"));
}

TEST(H5ad, MissingCodesAndUnusedCategoriesAreNoLevels) {
  const Column column = read_made(categorical({2, -1})).metadata.at("response");
  EXPECT_THAT(column.levels(), ElementsAre("c"));
  EXPECT_TRUE(column.missing(1));
  EXPECT_THAT(error_of([] { read_made(categorical({0, 5})); }),
              HasSubstr("/obs/response/codes: it has the code 5"));
}

TEST(H5ad, AMaskedValueIsMissing) {
  const Dataset dataset = read_made([](const Hdf5Object& file) {
    const Hdf5Object group = file.child("obs").add_group("age");
    group.add_dataset("values", Integers{61, 0});
    group.add_dataset("mask", Integers{0, 1});
  });
  EXPECT_EQ(dataset.metadata.at("age")[0], "61");
  EXPECT_TRUE(dataset.metadata.at("age").missing(1));
}

TEST(H5ad, RawHasItsOwnGenes) {
  const Fill with_raw = [](const Hdf5Object& file) {
    const Hdf5Object raw = file.add_group("raw");
    raw.add_dataset("X", Integers{4, 5}, {2, 1});
    raw.add_group("var").add_dataset("_index", Names{"Z"});
  };
  EXPECT_THAT(read_made(with_raw, "raw").genes, ElementsAre("Z"));
  EXPECT_THAT(error_of([&] { read_made(with_raw, "layers/counts"); }), HasSubstr("Valid: X, raw."));
}

using Stored = Hdf5Node::Type;

// The same file, with some nodes replaced or added.
Dataset read_with(Hdf5Nodes nodes, const std::string& matrix = "X") {
  const Scratch folder;
  if (!nodes.contains("obs/_index/mask")) nodes.insert({"obs/_index", text_node({"c1", "c2"})});
  if (!nodes.contains("var/_index/mask")) nodes.insert({"var/_index", text_node({"A", "B", "C"})});
  if (!nodes.contains("X/data")) nodes.insert({"X", {{1, 0, 2, 0, 3e9, 0}, Stored::f64, {2, 3}}});
  write_nodes(folder / "made.h5ad", nodes);
  return read_h5ad(folder / "made.h5ad", {matrix});
}

std::string refusal_with(const Hdf5Nodes& nodes) {
  return error_of([&] { read_with(nodes); });
}

Hdf5Nodes csr_nodes(const Hdf5Node& values, const Hdf5Node& offsets) {
  return {{"X/data", values},
          {"X/indices", {{0, 2, 1}, offsets.type, values.shape, {}, values.kind, values.chunk}},
          {"X/indptr", offsets},
          {"X@shape", {{2, 3}}},
          {"X@encoding-type", text_node({"csr_matrix"})}};
}

TEST(H5ad, IndexesMayBeMaskedButNoNameMayBe) {
  Hdf5Nodes nodes{
      {"obs/_index/values", text_node({"c1", "c2"})},    {"obs/_index/mask", {{0, 0}, Stored::boolean}},
      {"var/_index/values", text_node({"A", "B", "C"})}, {"var/_index/mask", {{0, 0, 0}, Stored::boolean}},
      {"obs/label/values", text_node({"R", "NR"})},      {"obs/label/mask", {{0, 1}, Stored::boolean}}};
  const Dataset dataset = read_with(nodes);
  EXPECT_THAT(dataset.genes, ElementsAre("A", "B", "C"));
  EXPECT_THAT(dataset.metadata.at("label").codes(), ElementsAre(0, kAbsent));
  nodes["obs/_index/mask"].numbers[1] = 1;
  EXPECT_THAT(refusal_with(nodes), HasSubstr("/obs: entry 2 has no name"));
}

TEST(H5ad, OldCategoriesAndFixedWidthTextAreRead) {
  const Dataset dataset = read_with({{"obs/label", {{2, 0}, Stored::i8}},
                                     {"obs/from_r", {{-0x1p31, 4}, Stored::i32}},
                                     {"obs/__categories/label", text_node({"a", "b", "c"}, Stored::ascii)}});
  EXPECT_THAT(dataset.metadata.at("label").levels(), ElementsAre("a", "c"));
  EXPECT_EQ(dataset.metadata.at("label")[0], "c");
  EXPECT_TRUE(dataset.metadata.at("from_r").missing(0));
}

TEST(H5ad, NoTypeOfValueOrOffsetIsClipped) {
  for (const auto& [type, largest] : std::vector<std::pair<Stored, float>>{{Stored::u8, 255},
                                                                           {Stored::u16, 65535},
                                                                           {Stored::u32, 4e9F},
                                                                           {Stored::i64, -9e17F},
                                                                           {Stored::f32, 3e38F},
                                                                           {Stored::f64, 3e38F}}) {
    for (const Stored offsets : {Stored::i32, Stored::i64}) {
      EXPECT_EQ(
          dense_from(Matrix(read_with(csr_nodes({{1, 2, largest}, type}, {{0, 2, 3}, offsets})).matrix)),
          (Dense{{1, 0, 2}, {0, largest, 0}}));
    }
  }
}

TEST(H5ad, LzfIsDecodedAndOtherFiltersAreNamed) {
  Hdf5Node values{{1, 0, 2, 0, 3e9, 0}, Stored::f32, {2, 3}, {}, {}, 16, Hdf5Node::Filter::lzf};
  EXPECT_EQ(dense_from(Matrix(read_with({{"X", values}}).matrix)), kValues);
  values.filter = Hdf5Node::Filter::unknown;
  EXPECT_THAT(refusal_with({{"X", values}}),
              AllOf(HasSubstr("filter 32999"), HasSubstr("compression='gzip'")));
}

TEST(H5ad, AntibodiesAreLeftOutUnlessNamed) {
  const Hdf5Nodes nodes{
      {"var/feature_types", text_node({"Gene Expression", "Antibody Capture", "Gene Expression"})}};
  const Dataset genes = read_with(nodes);
  EXPECT_EQ(dense_from(Matrix(genes.matrix)), (Dense{{1, 2}, {0, 0}}));
  EXPECT_THAT(genes.notes, ElementsAre(HasSubstr("1 feature (Antibody Capture)")));
  EXPECT_THAT(read_with(nodes, "Antibody Capture").genes, ElementsAre("B"));
}

TEST(H5ad, ATableInObsmIsAMatrix) {
  const Dataset dataset = read_with({{"obsm/adt/CD4", {{1, 2}}},
                                     {"obsm/adt/CD8", {{0, 4.5}}},
                                     {"obsm/adt@encoding-type", text_node({"dataframe"})}},
                                    "obsm/adt");
  EXPECT_THAT(dataset.genes, ElementsAre("CD4", "CD8"));
  EXPECT_EQ(dense_from(Matrix(dataset.matrix)), (Dense{{1, 0}, {2, 4.5}}));
}

TEST(H5ad, OtherFilesAreNeverOpened) {
  using enum Hdf5Node::Kind;
  for (const Hdf5Node::Kind kind : {external_link, external_storage, virtual_array})
    EXPECT_THAT(refusal_with({{"X", {.shape = {2, 3}, .kind = kind}}}),
                HasSubstr("'X' is kept in another file"));
  EXPECT_THAT(refusal_with({{"X", {.texts = {"far"}, .kind = soft_link}}, {"far", {.kind = external_link}}}),
              HasSubstr("another file"));
}

TEST(H5ad, ATinyFileCannotDeclareHugeArrays) {
  Hdf5Node huge{
      .type = Stored::i64, .shape = {40'000'000'000}, .kind = Hdf5Node::Kind::unwritten, .chunk = 16};
  EXPECT_THAT(refusal_with({{"obs/_index", huge}}), HasSubstr("beyond the limit"));
  EXPECT_THAT(refusal_with(csr_nodes(huge, {{0, 2, 4e10}, Stored::i64})), HasSubstr("beyond the limit"));
  huge.shape = {3};
  EXPECT_THAT(refusal_with(csr_nodes(huge, {{0, 2, 3}})), HasSubstr("never written"));
}

TEST(H5ad, ManyBandsAndWideColumnsKeepTheirPlaces) {
  const Dense values = random_counts(40, 66'000, 0.05);
  const Scratch folder;
  const Hdf5Object file = Hdf5Object::create(folder / "wide.h5");
  std::vector<float> flat;
  for (const std::vector<float>& row : values) append(flat, row);
  file.add_dataset("X", flat, {40, 66'000});
  file.save();
  SparseRows matrix = read_dense(Hdf5Object::open(folder / "wide.h5").child("X"));
  EXPECT_EQ(dense_from(Matrix(matrix.transposed().transposed())), values);
  const Indices kept = indices_where(66'000, [](size_t j) { return j % 100 == 0; });
  const Dense expected = dense_from(Matrix(matrix).select_columns(kept));
  matrix.keep_columns(kept);
  EXPECT_EQ(dense_from(Matrix(matrix)), expected);
}

TEST(H5ad, EveryLayoutGainsColumnsAndKeepsItsContent) {
  const Scratch folder;
  for (const char layout : {'\0', '\1', '\2', '\3'}) {
    // One gene and one cell, its label and value, and then the layout.
    const std::string bytes{0, 0, 1, 120, layout};
    Choices choices(bytes);
    const MadeFile made = make_h5ad(choices);
    write_nodes(folder / "a.h5ad", made.nodes);
    EXPECT_THAT(add_obs_columns(folder / "a.h5ad", {{"label", {}, {0.5}}}), ElementsAre("label_2"));
    const Dataset dataset = read_h5ad(folder / "a.h5ad");
    EXPECT_TRUE(reads_as(dataset, made));
    EXPECT_EQ(dataset.metadata.at("label_2")[0], "0.5");
  }
}

TEST(H5ad, WhatIsWrittenReadsBack) {
  const Scratch folder;
  write_h5ad(folder / "a.h5ad", {sparse_from(kValues),
                                 {"c1", "c2"},
                                 {"A", "B", "C"},
                                 {{"donor", Column(Names{"007", ""})}, {"age", Column(Names{"61", "7.5"})}}});
  const Dataset dataset = read_h5ad(folder / "a.h5ad");
  EXPECT_EQ(dense_from(Matrix(dataset.matrix)), kValues);
  EXPECT_THAT(dataset.metadata.at("donor").levels(), ElementsAre("007"));
  EXPECT_EQ(dataset.metadata.at("age")[1], "7.5");

  const std::string bytes = read_file(folder / "a.h5ad");
  EXPECT_THAT(error_of([&] { read_h5ad(folder.write("cut.h5ad", bytes.substr(0, bytes.size() / 2))); }),
              HasSubstr("truncated"));
}

}  // namespace
}  // namespace phenoproof
