#include "harness/io/h5ad_reader.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "harness/io/hdf5.hpp"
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
  EXPECT_THAT(error_of([] {
                read_made(sparse("csr_matrix", {0, -2, 3}, {0, 2, 1}, {1, 2, 3}));
              }),
              HasSubstr("corrupt"));
  EXPECT_THAT(error_of([] {
                read_made(sparse("csr_matrix", {0, 2, 3}, {0, 7, 1}, {1, 2, 3}));
              }),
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
  EXPECT_THAT(error_of([] {
                read_made(categorical({0, 5}));
              }),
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
