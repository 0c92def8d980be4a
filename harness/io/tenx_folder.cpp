#include "harness/io/tenx_folder.hpp"

#include <fmt/ranges.h>

#include "harness/core/error.hpp"
#include "harness/io/feature_types.hpp"
#include "harness/io/input_limits.hpp"
#include "harness/io/matrix_market.hpp"
#include "harness/io/record_reader.hpp"

namespace phenoproof {
namespace {

const Names kMatrixWords{"count_matrix", "counts_matrix", "matrix", "counts", ""};
const Names kListWords{"barcodes", "cells", "features", "genes"};

Path without_gz(const Path& path) { return path.extension() == ".gz" ? path.stem() : path.filename(); }

// A gzipped file is passed over where it has been unpacked.
std::vector<Path> files_ending(const Path& folder, const Names& endings) {
  std::vector<Path> files;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    const Path name = entry.path().filename();
    if (!name.string().starts_with('.') &&
        position_of(endings, lower_case(without_gz(name).extension().string())) &&
        (name == without_gz(name) || !exists(folder / without_gz(name))))
      files.push_back(folder / name);
  }
  return distinct(files);
}

// What a file's name says besides its role: GSM1_P2 for GSM1_P2_barcodes.tsv.gz and the word "barcodes".
std::optional<std::string> name_besides(const Path& file, const std::string& word) {
  const std::string stem = without_gz(file).stem().string();
  const size_t at = lower_case(stem).rfind(word);
  if (at == std::string::npos) return {};
  const auto inner = [](const std::string& text) {
    constexpr std::string_view separators = "._- ";
    const size_t first = text.find_first_not_of(separators);
    return first == std::string::npos ? ""
                                      : text.substr(first, text.find_last_not_of(separators) + 1 - first);
  };
  return inner(inner(stem.substr(0, at)) + "_" + inner(stem.substr(at + word.size())));
}

bool belongs_to(const Path& matrix, const std::optional<std::string>& name) {
  return name && std::ranges::any_of(kMatrixWords, [&](const std::string& word) {
           return name_besides(matrix, word) == name;
         });
}

// A series may give one list for all its samples. That is taken if no matrix has its name.
Path find_companion(const Path& matrix, const Names& words, bool may_be_shared) {
  const std::vector<Path> matrices = files_ending(matrix.parent_path(), {".mtx"});
  const std::vector<Path> lists = files_ending(matrix.parent_path(), {".tsv", ".txt"});
  for (const std::string& word : words) {
    for (const Path& file : lists) {
      if (belongs_to(matrix, name_besides(file, word))) return file;
    }
  }
  std::vector<Path> unclaimed;
  for (const std::string& word : words) {
    std::ranges::copy_if(lists, std::back_inserter(unclaimed), [&](const Path& file) {
      const std::optional<std::string> name = name_besides(file, word);
      return name &&
             std::ranges::none_of(matrices, [&](const Path& other) { return belongs_to(other, name); });
    });
  }
  if (unclaimed.size() == 1 && (may_be_shared || matrices.size() == 1)) return unclaimed[0];
  throw InputError(
      "{}: no list of its {} lies beside it. Expected a .tsv or .tsv.gz named alike, with '{}' for 'matrix'.",
      matrix.string(), words[0], fmt::join(words, "' or '"));
}

// A tab, unless an id is followed by something else: names themselves may hold commas and spaces.
char list_separator(const std::string& line) {
  const size_t at = line.find_first_of(",; ");
  return !line.contains('\t') && at != std::string::npos && line.starts_with("ENS") ? line[at] : '\t';
}

// The first columns of a list with no heading. Those that it lacks are empty.
std::array<Names, 3> read_list(const Path& path) {
  std::array<Names, 3> columns;
  RecordReader records(path);
  size_t width = 0;
  char separator = 0;
  while (const std::optional<TextRecord> record = records.next()) {
    if (trim(record->text).empty()) continue;
    if (width == 0) separator = list_separator(record->text);
    size_t count = 0;
    for (std::string_view rest = record->text; count < columns.size() && !trim(rest).empty(); ++count) {
      std::string_view field = trim(rest.substr(0, rest.find(separator)));
      if (field.size() > 1 && field.starts_with('"') && field.ends_with('"'))
        field = field.substr(1, field.size() - 2);
      columns[count].emplace_back(field);
      rest.remove_prefix(std::min(rest.size() - 1, rest.find(separator)) + 1);
    }
    if (width == 0) width = count;
    if (count != width)
      throw InputError("{}:{}: it has {}, but the first line has {}.", path.string(), record->line,
                       count_of(count, "field"), width);
    if (columns[0].size() > kLongestSide)
      throw InputError("{}: it is beyond the limit of {}.", path.string(), count_of(kLongestSide, "name"));
  }
  return columns;
}

}  // namespace

bool is_matrix_file(const Path& path) { return lower_case(without_gz(path).extension().string()) == ".mtx"; }

bool has_prefix(const Path& matrix, const std::string& prefix) {
  const std::string name = matrix.filename().string();
  const auto is_inner = [&](size_t at) { return std::isalnum(static_cast<unsigned char>(name[at])) != 0; };
  return name.starts_with(prefix) &&
         (prefix.empty() || !is_inner(prefix.size() - 1) || !is_inner(prefix.size()) ||
          name.substr(prefix.size()).starts_with("matrix"));
}

std::vector<Path> matrix_files_in(const Path& folder) { return files_ending(folder, {".mtx"}); }

Path matrix_file_or_itself(const Path& folder_or_prefix) {
  const bool is_folder = is_directory(folder_or_prefix);
  if (!is_folder && exists(folder_or_prefix)) return folder_or_prefix;
  const std::string prefix = is_folder ? "" : folder_or_prefix.filename().string();
  std::vector<Path> files = matrix_files_in(is_folder ? folder_or_prefix : folder_or_prefix.parent_path());
  std::erase_if(files, [&](const Path& file) { return !has_prefix(file, prefix); });
  if (files.size() <= 1) return files.empty() ? folder_or_prefix : files[0];
  Names names;
  for (const Path& file : files) names.push_back(file.filename().string());
  throw InputError("{}: it has several matrices: {}. Name one, or read them all with files: \"{}*.mtx*\".",
                   folder_or_prefix.string(), list_some(names),
                   (is_folder ? folder_or_prefix / "" : folder_or_prefix).string());
}

MatrixFolder::MatrixFolder(const Path& path) : matrix(matrix_file_or_itself(path)) {
  if (!is_regular_file(matrix)) {
    throw InputError(
        "{}: {}.", path.string(),
        is_directory(path) ? "this folder has no matrix.mtx or matrix.mtx.gz" : "there is no such file");
  }
  barcodes = find_companion(matrix, {kListWords[0], kListWords[1]}, false);
  features = find_companion(matrix, {kListWords[2], kListWords[3]}, true);
}

std::string MatrixFolder::sample() const {
  const auto word = std::ranges::find_if(kMatrixWords, [&](const std::string& candidate) {
    return name_besides(matrix, candidate).has_value();
  });
  if (std::string name = *name_besides(matrix, *word); !name.empty()) return name;
  const auto is_generic = [](const Path& folder) {
    const std::string name = folder.filename().string();
    return position_of(
               {"outs", "count", "filtered_feature_bc_matrix", "raw_feature_bc_matrix",
                "sample_filtered_feature_bc_matrix", "filtered_gene_bc_matrices", "raw_gene_bc_matrices"},
               name)
        .has_value();
  };
  Path folder = absolute(matrix).lexically_normal().parent_path();
  // Version 2 has a folder for the genome too.
  if (folder.parent_path().string().ends_with("_gene_bc_matrices")) folder = folder.parent_path();
  while (is_generic(folder)) folder = folder.parent_path();
  return folder.filename().string();
}

Names MatrixFolder::matrices() const { return FeatureTypes{read_list(features)[2]}.choices(); }

Dataset MatrixFolder::read(const std::string& feature_type) const {
  auto [ids, symbols, types] = read_list(features);
  Dataset dataset{.cells = std::move(read_list(barcodes)[0]), .genes = symbols.empty() ? ids : symbols};
  const auto is_named_alike = [&](const Path& list) {
    return std::ranges::any_of(
        kListWords, [&](const std::string& word) { return belongs_to(matrix, name_besides(list, word)); });
  };
  if (ids != dataset.genes) dataset.other_names = std::move(ids);
  dataset.matrix = read_matrix_market(matrix, dataset.cells.size(), dataset.genes.size());
  if (!is_named_alike(features) || !is_named_alike(barcodes))
    dataset.notes.push_back(fmt::format("The names of {} are taken from {} and {}.",
                                        matrix.filename().string(), features.filename().string(),
                                        barcodes.filename().string()));
  FeatureTypes{std::move(types)}.keep(feature_type, dataset, matrix.string());
  return dataset;
}

}  // namespace phenoproof
