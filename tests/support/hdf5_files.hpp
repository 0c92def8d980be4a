#pragma once

#include <map>

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

// Small h5ad, 10x and loom files, sound or damaged, written by the HDF5 library without our own writer.

namespace phenoproof {

/// Decisions drawn from bytes, so that a fuzzer or a property test can steer them. They are 0 once those end.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : bytes_(bytes) {}

  size_t below(size_t bound);

 private:
  std::string_view bytes_;
};

struct Hdf5Node {
  enum class Kind {
    array,
    group,
    unwritten,
    bad_chunk,
    soft_link,
    external_link,
    external_storage,
    virtual_array
  };
  enum class Type { f64, f32, i32, i64, u8, u16, u32, u64, i16, i8, big_endian, boolean, text, ascii };
  enum class Filter { none, gzip, lzf, shuffled_gzip, checksum, unknown };
  struct Field;

  std::vector<double> numbers = {};
  Type type = Type::f64;
  /// By default a vector. Values repeat to fill it.
  std::vector<size_t> shape = {};
  Names texts = {};
  Kind kind = Kind::array;
  /// The side of a chunk, or 0.
  size_t chunk = 0;
  Filter filter = Filter::none;
  /// If there are any, it is a compound table of these.
  std::vector<Field> fields;
};

struct Hdf5Node::Field {
  std::string name;
  Hdf5Node node;
};

Hdf5Node text_node(const Names& texts, Hdf5Node::Type type = Hdf5Node::Type::text);

/// By path. PATH@NAME is an attribute.
using Hdf5Nodes = std::map<std::string, Hdf5Node>;

/// What the library will not store is left out.
void write_nodes(const Path& path, const Hdf5Nodes& nodes);

/// A file, and what reading it must give.
struct MadeFile {
  Hdf5Nodes nodes;
  std::string matrix;
  std::vector<std::vector<float>> values;
  Names cells;
  Names genes;
  /// The column `label`, if the format has metadata.
  Names labels;
};

MadeFile make_h5ad(Choices& choices);
MadeFile make_tenx(Choices& choices);
MadeFile make_loom(Choices& choices);

/// Changes one node's values, shape, type, kind or place.
void damage(Hdf5Nodes& nodes, Choices& choices);

/// Whether its parts fit each other and its values are finite.
bool is_consistent(const Dataset& dataset);
bool reads_as(const Dataset& dataset, const MadeFile& made);

}  // namespace phenoproof
