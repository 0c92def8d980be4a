#include "tests/support/hdf5_files.hpp"

#include <hdf5.h>
#include <lzf.h>

#include <cmath>
#include <cstring>

namespace phenoproof {
namespace {

using NodeKind = Hdf5Node::Kind;
using NodeType = Hdf5Node::Type;
using NodeFilter = Hdf5Node::Filter;
using Sizes = std::vector<hsize_t>;

// Closes what it was given when it ends.
class Identifiers {
 public:
  ~Identifiers() {
    for (; !ids_.empty(); ids_.pop_back()) H5Idec_ref(ids_.back());
  }
  hid_t operator()(hid_t id) { return id < 0 ? id : ids_.emplace_back(id); }

 private:
  std::vector<hid_t> ids_;
};

size_t compress_lzf(unsigned /*flags*/, size_t /*count*/, const unsigned* /*parameters*/, size_t size,
                    size_t* /*capacity*/, void** buffer) {
  std::string packed(size, '\0');
  const unsigned written =
      lzf_compress(*buffer, static_cast<unsigned>(size), packed.data(), static_cast<unsigned>(size));
  std::memcpy(*buffer, packed.data(), written);
  return written;
}

bool holds_text(const Hdf5Node& node) { return node.type >= NodeType::text; }

hid_t file_type(NodeType type, Identifiers& own) {
  if (type >= NodeType::text) {
    const hid_t text = own(H5Tcopy(H5T_C_S1));
    H5Tset_size(text, type == NodeType::text ? H5T_VARIABLE : 24);
    return text;
  }
  if (type == NodeType::boolean) {
    const hid_t boolean = own(H5Tenum_create(H5T_NATIVE_INT8));
    for (const int8_t value : std::array<int8_t, 2>{0, 1})
      H5Tenum_insert(boolean, value == 0 ? "FALSE" : "TRUE", &value);
    return boolean;
  }
  return std::array{
      H5T_IEEE_F64LE, H5T_IEEE_F32LE, H5T_STD_I32LE, H5T_STD_I64LE, H5T_STD_U8LE, H5T_STD_U16LE,
      H5T_STD_U32LE,  H5T_STD_U64LE,  H5T_STD_I16LE, H5T_STD_I8LE,  H5T_STD_I32BE}[static_cast<size_t>(type)];
}

// The bytes of `count` values of the node's type. Text of varying length points into the node.
std::string value_bytes(const Hdf5Node& node, size_t count, Identifiers& own) {
  const hid_t type = node.type == NodeType::boolean ? H5T_NATIVE_INT8 : file_type(node.type, own);
  const size_t width = H5Tget_size(type);
  std::string bytes(count * std::max(width, sizeof(double)), '\0');
  for (size_t i = 0; i < count; ++i) {
    const char* const text = node.texts.empty() ? "" : node.texts[i % node.texts.size()].c_str();
    const double number = node.numbers.empty() ? 0 : node.numbers[i % node.numbers.size()];
    if (node.type == NodeType::ascii) {
      std::strncpy(&bytes[i * width], text, width - 1);
    } else {
      std::memcpy(&bytes[i * 8], holds_text(node) ? static_cast<const void*>(&text) : &number, 8);
    }
  }
  if (!holds_text(node) && count > 0)
    H5Tconvert(H5T_NATIVE_DOUBLE, type, count, bytes.data(), nullptr, H5P_DEFAULT);
  return bytes.substr(0, count * width);
}

std::pair<hid_t, std::string> record_bytes(const Hdf5Node& node, size_t count, Identifiers& own) {
  const hid_t type = own(H5Tcreate(H5T_COMPOUND, 1));
  Names records(count);
  size_t offset = 0;
  for (const auto& [name, field] : node.fields) {
    const hsize_t across = field.shape.size() == 2 ? std::clamp<size_t>(field.shape[1], 1, 9) : 1;
    hid_t member = file_type(field.type, own);
    if (field.shape.size() == 2) member = own(H5Tarray_create2(member, 1, &across));
    const size_t width = H5Tget_size(member);
    H5Tset_size(type, offset + width);
    H5Tinsert(type, name.c_str(), std::exchange(offset, offset + width), member);
    const std::string bytes = value_bytes(field, count * across, own);
    for (size_t i = 0; i < count; ++i) records[i] += bytes.substr(i * width, width);
  }
  return {type, std::accumulate(records.begin(), records.end(), std::string())};
}

hid_t creation_of(const Hdf5Node& node, size_t rank, hid_t space, Identifiers& own) {
  const hid_t creation = own(H5Pcreate(H5P_DATASET_CREATE));
  if (node.kind == NodeKind::external_storage) H5Pset_external(creation, "absent.bin", 0, H5F_UNLIMITED);
  if (node.kind == NodeKind::virtual_array) H5Pset_virtual(creation, space, "absent.h5", "/X", space);
  if (node.chunk == 0 || node.kind > NodeKind::bad_chunk) return creation;
  H5Pset_chunk(creation, static_cast<int>(rank), Sizes(rank, node.chunk).data());
  if (node.filter == NodeFilter::shuffled_gzip) H5Pset_shuffle(creation);
  if (node.filter == NodeFilter::gzip || node.filter == NodeFilter::shuffled_gzip)
    H5Pset_deflate(creation, 1);
  if (node.filter == NodeFilter::checksum) H5Pset_fletcher32(creation);
  if (node.filter == NodeFilter::lzf) H5Pset_filter(creation, 32000, H5Z_FLAG_OPTIONAL, 0, nullptr);
  if (node.filter == NodeFilter::unknown) H5Pset_filter(creation, 32999, H5Z_FLAG_OPTIONAL, 0, nullptr);
  return creation;
}

void write_array(hid_t file, const std::string& path, const Hdf5Node& node, hid_t links, Identifiers& own) {
  Sizes shape(node.shape.begin(), node.shape.end());
  if (shape.empty()) shape = {holds_text(node) ? node.texts.size() : node.numbers.size()};
  const double declared = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
  const size_t count =
      declared <= 1e4 && node.kind != NodeKind::unwritten ? static_cast<size_t>(declared) : 0;
  const auto [type, bytes] = node.fields.empty()
                                 ? std::pair(file_type(node.type, own), value_bytes(node, count, own))
                                 : record_bytes(node, count, own);
  const size_t at = path.find('@');
  const bool grows = node.chunk > 0 && node.kind <= NodeKind::bad_chunk && at == std::string::npos;
  const hid_t space = own(H5Screate_simple(static_cast<int>(shape.size()), shape.data(),
                                           grows ? Sizes(shape.size(), H5S_UNLIMITED).data() : nullptr));
  if (at != std::string::npos) {
    if (declared > 1e4) return;
    const hid_t attribute = own(H5Acreate_by_name(file, path.substr(0, at).c_str(), &path[at + 1], type,
                                                  space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    if (count > 0) H5Awrite(attribute, type, bytes.data());
    return;
  }
  const hid_t array = own(H5Dcreate2(file, path.c_str(), type, space, links,
                                     creation_of(node, shape.size(), space, own), H5P_DEFAULT));
  if (count == 0 || node.kind > NodeKind::bad_chunk) return;
  if (node.kind == NodeKind::bad_chunk && node.chunk > 0 && node.filter == NodeFilter::gzip) {
    H5Dwrite_chunk(array, H5P_DEFAULT, 0, Sizes(shape.size()).data(), std::min<size_t>(bytes.size(), 40),
                   bytes.data());
  } else {
    H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data());
  }
}

Hdf5Node stored_somehow(Hdf5Node node, Choices& choices) {
  node.chunk = std::array<size_t, 5>{0, 1, 2, 5, 16}[choices.below(5)];
  node.filter = static_cast<NodeFilter>(choices.below(holds_text(node) || !node.fields.empty() ? 4 : 5));
  return node;
}

// Every type holds the small whole numbers that are made here.
Hdf5Node some_numbers(std::vector<double> numbers, Choices& choices, std::vector<size_t> shape = {}) {
  return stored_somehow({std::move(numbers), static_cast<NodeType>(choices.below(11)), std::move(shape)},
                        choices);
}

Hdf5Node some_text(const Names& texts, Choices& choices) {
  return stored_somehow(text_node(texts, choices.below(2) == 0 ? NodeType::text : NodeType::ascii), choices);
}

MadeFile make_content(Choices& choices) {
  MadeFile made;
  for (size_t j = choices.below(8) + 1; j > 0; --j) made.genes.push_back("G" + std::to_string(j));
  for (size_t i = choices.below(8) + 1; i > 0; --i) {
    made.cells.push_back("c" + std::to_string(i));
    made.labels.emplace_back(choices.below(2) == 0 ? "a" : "c");
    std::vector<float>& row = made.values.emplace_back();
    for (size_t j = 0; j < made.genes.size(); ++j)
      row.push_back(std::max(0.0F, static_cast<float>(choices.below(200)) - 100));
  }
  return made;
}

void add_matrix(MadeFile& made, const std::string& path, bool sparse, bool by_gene, Choices& choices) {
  const size_t rows = by_gene ? made.genes.size() : made.cells.size();
  const size_t columns = by_gene ? made.cells.size() : made.genes.size();
  std::vector<double> values;
  std::vector<double> indices;
  std::vector<double> offsets{0};
  const bool descending = sparse && choices.below(2) == 1;
  for (size_t i = 0; i < rows; ++i) {
    for (size_t k = 0; k < columns; ++k) {
      const size_t j = descending ? columns - 1 - k : k;
      const float value = by_gene ? made.values[j][i] : made.values[i][j];
      if (sparse && value == 0) continue;
      values.push_back(value);
      indices.push_back(static_cast<double>(j));
    }
    offsets.push_back(static_cast<double>(values.size()));
  }
  if (!sparse) {
    made.nodes[path] = some_numbers(values, choices, {rows, columns});
    return;
  }
  made.nodes[path + "/data"] = some_numbers(values, choices);
  made.nodes[path + "/indices"] = some_numbers(indices, choices);
  made.nodes[path + "/indptr"] = some_numbers(offsets, choices);
}

Hdf5Node sides_node(const Names& rows, const Names& columns) {
  return {{static_cast<double>(rows.size()), static_cast<double>(columns.size())}, NodeType::i64};
}

// `layout` 0 is today's, 1 has masks, 2 is of anndata 0.7 and 3 of 0.6.
void add_frames(MadeFile& made, size_t layout, const std::string& var, Choices& choices) {
  Hdf5Nodes& nodes = made.nodes;
  Hdf5Node codes{.type = NodeType::i8};
  for (const std::string& label : made.labels) codes.numbers.push_back(label == "a" ? 0 : 2);
  const Hdf5Node categories = some_text({"a", "b", "c"}, choices);
  const Hdf5Node umap{{0.5, -2}, NodeType::f32, {made.cells.size(), 2}};
  const auto table = [&](size_t rows, std::vector<Hdf5Node::Field> fields) {
    return stored_somehow({.shape = {rows}, .fields = std::move(fields)}, choices);
  };
  if (layout == 3) {
    nodes["obs"] = table(made.cells.size(), {{"index", some_text(made.cells, choices)}, {"label", codes}});
    nodes[var] = table(made.genes.size(), {{"index", some_text(made.genes, choices)}});
    nodes["obsm"] = table(made.cells.size(), {{"X_umap", umap}});
    nodes["uns/label_categories"] = categories;
    return;
  }
  nodes[layout == 1 ? "obs/cell/values" : "obs/cell"] = some_text(made.cells, choices);
  if (layout == 1) nodes["obs/cell/mask"] = {{0}, NodeType::boolean, {made.cells.size()}};
  nodes["obs@_index"] = text_node({"cell"});
  nodes["obs@column-order"] = text_node({"label", "age"});
  nodes["obs/age"] = some_numbers({61, 7}, choices, {made.cells.size()});
  nodes[layout == 2 ? "obs/label" : "obs/label/codes"] = codes;
  nodes[layout == 2 ? "obs/__categories/label" : "obs/label/categories"] = categories;
  nodes[var + "/_index"] = some_text(made.genes, choices);
  nodes[var + "/gene_ids"] = some_numbers({1, 2}, choices, {made.genes.size()});
  nodes[var + "/feature_types"] = some_text(Names(made.genes.size(), "Gene Expression"), choices);
  nodes["obsm/X_umap"] = umap;
  nodes["obsm/table/first"] = some_numbers({3}, choices, {made.cells.size()});
  nodes["obsm/table@encoding-type"] = text_node({"dataframe"});
}

}  // namespace

size_t Choices::below(size_t bound) {
  if (bytes_.empty()) return 0;
  const size_t byte = static_cast<unsigned char>(bytes_[0]);
  bytes_.remove_prefix(1);
  return byte % bound;
}

Hdf5Node text_node(const Names& texts, NodeType type) { return {.type = type, .texts = texts}; }

void write_nodes(const Path& path, const Hdf5Nodes& nodes) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  static const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000, 1, 1, "lzf", nullptr, nullptr, compress_lzf};
  H5Zregister(&lzf);
  // It only writes, and the reader leaves alone a filter that it finds.
  const std::shared_ptr<void> registered(nullptr, [](void*) { H5Zunregister(32000); });
  Identifiers lasting;
  const hid_t file = lasting(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  const hid_t links = lasting(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  for (const auto& [name, node] : nodes) {
    Identifiers own;
    if (node.kind == NodeKind::group) {
      own(H5Gcreate2(file, name.c_str(), links, H5P_DEFAULT, H5P_DEFAULT));
    } else if (node.kind == NodeKind::soft_link) {
      H5Lcreate_soft(("/" + (node.texts.empty() ? name : node.texts[0])).c_str(), file, name.c_str(), links,
                     H5P_DEFAULT);
    } else if (node.kind == NodeKind::external_link) {
      H5Lcreate_external("absent.h5", "/X", file, name.c_str(), links, H5P_DEFAULT);
    } else {
      write_array(file, name, node, links, own);
    }
  }
}

MadeFile make_h5ad(Choices& choices) {
  MadeFile made = make_content(choices);
  const size_t layout = choices.below(4);
  made.matrix = Names{"X", "raw", "layers/counts"}[choices.below(3)];
  const std::string raw = made.matrix != "raw" ? "" : layout == 3 ? "raw." : "raw/";
  const std::string path = raw.empty() ? made.matrix : raw + "X";
  add_frames(made, layout, raw + "var", choices);
  const size_t format = choices.below(3);
  add_matrix(made, path, format > 0, format == 2, choices);
  if (format == 0) return made;
  made.nodes[path + (layout == 3 ? "@h5sparse_format" : "@encoding-type")] =
      text_node({format == 1 ? "csr_matrix" : "csc_matrix"});
  made.nodes[path + (layout == 3 ? "@h5sparse_shape" : "@shape")] = sides_node(made.cells, made.genes);
  return made;
}

MadeFile make_tenx(Choices& choices) {
  MadeFile made = make_content(choices);
  made.labels.clear();
  const size_t layout = choices.below(3);
  const std::string group = layout == 0 ? "hg19" : "matrix";
  add_matrix(made, group, true, false, choices);
  made.nodes[group + "/barcodes"] = some_text(made.cells, choices);
  made.nodes[group + "/shape"] = sides_node(made.genes, made.cells);
  made.nodes[group + (layout == 0 ? "/gene_names" : "/features/name")] = some_text(made.genes, choices);
  made.nodes[group + (layout == 0 ? "/genes" : "/features/id")] = some_text(made.genes, choices);
  if (layout == 0) return made;
  // TISCH's files are the second kind.
  Names types(made.genes.size(), layout == 1 ? "Gene Expression" : "Gene");
  made.nodes["matrix/features/genome"] = some_text(Names(types.size(), "GRCh38"), choices);
  if (layout == 1 && types.size() > 1) {
    types[0] = "Antibody Capture";
    made.genes.erase(made.genes.begin());
    for (std::vector<float>& row : made.values) row.erase(row.begin());
  }
  made.nodes["matrix/features/feature_type"] = some_text(types, choices);
  return made;
}

MadeFile make_loom(Choices& choices) {
  MadeFile made = make_content(choices);
  made.matrix = choices.below(2) == 0 ? "X" : "layers/spliced";
  add_matrix(made, made.matrix == "X" ? "matrix" : made.matrix, false, true, choices);
  made.nodes["col_attrs/CellID"] = some_text(made.cells, choices);
  made.nodes["col_attrs/X_umap"] = some_numbers({1, 2}, choices, {made.cells.size(), 2});
  made.nodes["row_attrs/Gene"] = some_text(made.genes, choices);
  made.nodes["row_attrs/Accession"] = some_numbers({1, 2}, choices, {made.genes.size()});
  Names labels = made.labels;
  labels[0] = "&#947;&#948; T < 2";
  made.labels[0] = "γδ T < 2";
  made.nodes["col_attrs/label"] = some_text(labels, choices);
  return made;
}

void damage(Hdf5Nodes& nodes, Choices& choices) {
  const auto any_node = [&] {
    return std::next(nodes.begin(), static_cast<long>(choices.below(nodes.size())));
  };
  const std::string path = any_node()->first;
  Hdf5Node* node = &nodes[path];
  if (const size_t field = choices.below(node->fields.size() + 1); field > 0)
    node = &node->fields[field - 1].node;
  const std::array odd_numbers{-1.0, 0.5, 9.0, 70'000.0, -0x1p31, 0x1p32, 1e8, 1e18, 1e300, kMissing};
  const std::array<size_t, 10> odd_sides{
      0, 1, 2, 3, 9, 300, 70'000, 100'000'000, size_t{1} << 32U, size_t{1} << 62U};
  const Names odd_texts{"",    " ",         ".",     "/",   "a//b", "label", "\xff", "&#0;&#99999999;<",
                        "csc", "dataframe", "Peaks", "obs", "-1"};
  switch (choices.below(10)) {
    case 0:
      node->numbers.resize(std::max<size_t>(node->numbers.size(), 1));
      node->numbers[choices.below(node->numbers.size())] = odd_numbers[choices.below(odd_numbers.size())];
      break;
    case 1:
      node->texts.resize(std::max<size_t>(node->texts.size(), 1));
      node->texts[choices.below(node->texts.size())] = odd_texts[choices.below(odd_texts.size())];
      break;
    case 2:
      node->shape.resize(choices.below(3) + 1, 1);
      node->shape[choices.below(node->shape.size())] = odd_sides[choices.below(odd_sides.size())];
      break;
    case 3:
      node->type = static_cast<NodeType>(choices.below(14));
      break;
    case 4:
      node->kind = static_cast<NodeKind>(choices.below(8));
      break;
    case 5:
      node->filter = static_cast<NodeFilter>(choices.below(6));
      break;
    case 6:
      nodes[any_node()->first] = Hdf5Node(*node);
      break;
    case 7:
      nodes[path.substr(0, path.find_last_of("/@"))] = Hdf5Node(*node);
      break;
    case 8:
      nodes[path] = {.texts = {any_node()->first}, .kind = NodeKind::soft_link};
      break;
    default:
      if (nodes.size() > 1) nodes.erase(path);
  }
}

bool is_consistent(const Dataset& dataset) {
  const size_t cells = dataset.cells.size();
  const size_t genes = dataset.genes.size();
  const auto fits = [](size_t size, size_t expected) { return size == 0 || size == expected; };
  bool sound = dataset.matrix.rows() == cells && dataset.matrix.columns() == genes &&
               fits(dataset.other_names.size(), genes) && fits(dataset.biotypes.size(), genes) &&
               fits(dataset.embedding.size(), cells);
  for (const auto& [name, column] : dataset.metadata) sound = sound && column.size() == cells;
  SparseRow row;
  for (size_t i = 0; sound && i < cells; ++i) {
    dataset.matrix.read(i, row);
    for (size_t k = 0; k < row.size(); ++k)
      sound = sound && row.columns[k] < genes && std::isfinite(row.values[k]);
  }
  return sound;
}

bool reads_as(const Dataset& dataset, const MadeFile& made) {
  bool same = is_consistent(dataset) && dataset.cells == made.cells && dataset.genes == made.genes;
  const Matrix matrix(dataset.matrix);
  for (size_t i = 0; same && i < made.cells.size(); ++i)
    same = matrix.dense_row(i) == made.values[i] &&
           (made.labels.empty() || dataset.metadata.at("label")[i] == made.labels[i]);
  return same;
}

}  // namespace phenoproof
