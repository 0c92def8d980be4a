#include "harness/study/sample_files.hpp"

#include <set>

#include "harness/core/unicode.hpp"
#include "harness/io/delimited.hpp"

namespace phenoproof {
namespace {

// "a/b.csv.gz" gives "b", and "a/P1.2.h5" gives "P1.2".
std::string plain_name(const Path& path) {
  return (path.extension() == ".gz" ? path.stem() : path).stem().string();
}

// A sheet made on Windows has backslashes, and a file from macOS may have its accents after their letters.
std::string as_on_disk(const std::string& written, const Path& folder) {
  std::string slashed = written;
  std::ranges::replace(slashed, '\\', '/');
  std::error_code unreadable;
  for (const std::string& name : {written, slashed, decomposed(slashed)}) {
    if (exists(folder / name, unreadable)) return name;
  }
  return written;
}

std::vector<SampleFile> read_sheet(const Setting& files, InputFiles& inputs) {
  files.allow_keys({"sheet", "path"});
  const Path sheet = inputs.find(files.at("sheet"));
  const TextTable table = read_text_table(sheet);
  const Column& paths = table.at(
      files.find("path") != nullptr ? Names{files.at("path").as_text()} : Names{"file", "path"}, sheet);
  std::vector<SampleFile> listed;
  for (size_t row = 0; row < paths.size(); ++row) {
    const Setting path = Setting::scalar("", as_on_disk(paths[row], sheet.parent_path()),
                                         fmt::format("{}: row {}", sheet.string(), row + 1));
    if (paths.missing(row)) path.fail("it names no file.");
    SampleFile& file = listed.emplace_back(SampleFile{inputs.find(path, sheet.parent_path()), {}});
    for (size_t j = 0; j < table.header.size(); ++j) {
      if (!table.header[j].empty()) file.metadata[table.header[j]] = table.columns[j][row];
    }
  }
  return listed;
}

// The genes of all the files so far. Namesakes are told apart by their other name, then by their order.
class GeneUnion {
 public:
  Indices add(const Dataset& part) {
    std::map<std::pair<std::string, std::string>, size_t> copies;
    std::map<std::string, size_t> namesakes;
    for (const std::string& gene : part.genes) ++namesakes[gene];
    Indices columns;
    for (size_t j = 0; j < part.genes.size(); ++j) {
      const std::string other = part.other_names.empty() ? "" : part.other_names[j];
      const std::pair name(part.genes[j], namesakes[part.genes[j]] > 1 ? other : "");
      const auto [entry, is_new] =
          columns_.try_emplace({name, copies[name]++}, static_cast<uint32_t>(columns_.size()));
      columns.push_back(entry->second);
      if (!is_new) continue;
      names.push_back(part.genes[j]);
      others.push_back(other);
      biotypes.push_back(part.biotypes.empty() ? "" : part.biotypes[j]);
    }
    return columns;
  }

  Names names;
  Names others;
  Names biotypes;

 private:
  std::map<std::pair<std::pair<std::string, std::string>, size_t>, uint32_t> columns_;
};

Names unless_empty(const Names& values) { return distinct(values) == Names{""} ? Names{} : values; }

Names prefixes_for(const std::vector<SampleFile>& files, const std::string& sample_column) {
  std::array<Names, 3> choices;
  for (const SampleFile& file : files) {
    choices[0].push_back(file.metadata.contains(sample_column) ? file.metadata.at(sample_column)
                                                               : plain_name(file.path));
    choices[1].push_back(plain_name(file.path));
    choices[2].push_back(fmt::format("file{}", choices[2].size() + 1));
  }
  return *std::ranges::find_if(choices,
                               [](const Names& names) { return distinct(names).size() == names.size(); });
}

void name_cells(const std::vector<Dataset>& parts, const Names& prefixes, Dataset& whole) {
  size_t within_files = 0;
  for (const Dataset& part : parts) {
    append(whole.cells, part.cells);
    within_files += distinct(part.cells).size();
  }
  if (distinct(whole.cells).size() == within_files) return;
  whole.cells.clear();
  for (size_t i = 0; i < parts.size(); ++i) {
    for (const std::string& cell : parts[i].cells) whole.cells.push_back(prefixes[i] + "_" + cell);
  }
  whole.notes.push_back(
      fmt::format("Cell names repeat between the files, so each has gained a prefix, as in {}.",
                  list_some({whole.cells[0]})));
}

Table stack_metadata(const std::vector<SampleFile>& files, const std::vector<Dataset>& parts) {
  std::map<std::string, Names> values;
  size_t cells = 0;
  for (size_t i = 0; i < parts.size(); cells += parts[i++].cells.size()) {
    const auto fill = [&](const std::string& name, const auto& value_of) {
      Names& column = values[name];
      column.resize(cells);
      for (size_t cell = 0; cell < parts[i].cells.size(); ++cell) column.push_back(value_of(cell));
    };
    for (const auto& entry : parts[i].metadata)
      fill(entry.first, [&](size_t cell) { return entry.second[cell]; });
    for (const auto& entry : files[i].metadata) fill(entry.first, [&](size_t) { return entry.second; });
  }
  Table table;
  for (auto& [name, column] : values) {
    column.resize(cells);
    table[name] = Column(column);
  }
  return table;
}

}  // namespace

std::vector<SampleFile> list_sample_files(const Setting& files, InputFiles& inputs) {
  std::vector<SampleFile> listed;
  if (files.is_map()) listed = read_sheet(files, inputs);
  for (const Setting& item : files.is_map() ? std::vector<Setting>{} : files.as_list()) {
    if (!item.is_map()) {
      for (const Path& path : inputs.find_all(item)) listed.push_back({path, {{"file", plain_name(path)}}});
      continue;
    }
    SampleFile& file = listed.emplace_back(SampleFile{inputs.find(item.at("path")), {}});
    for (const Setting& entry : item.entries()) {
      if (entry.key != "path" && entry.key != "views") file.metadata[entry.key] = entry.as_text();
    }
  }
  if (listed.empty()) files.fail("this names no file.");
  std::set<Path> seen;
  for (const SampleFile& file : listed) {
    if (!seen.insert(canonical(file.path)).second) files.fail("{} is given twice.", file.path.string());
  }
  return listed;
}

Dataset combine_files(const std::vector<SampleFile>& files, const std::string& sample_column,
                      const std::function<Dataset(const Path&)>& read) {
  std::vector<Dataset> parts;
  std::vector<Indices> columns;
  GeneUnion genes;
  size_t stored = 0;
  for (const SampleFile& file : files) {
    columns.push_back(genes.add(parts.emplace_back(read(file.path))));
    stored += parts.back().matrix.stored();
  }
  Dataset whole{.matrix = SparseRows(genes.names.size()),
                .genes = genes.names,
                .metadata = stack_metadata(files, parts),
                .other_names = unless_empty(genes.others),
                .biotypes = unless_empty(genes.biotypes),
                .log_base = parts[0].log_base};
  name_cells(parts, prefixes_for(files, sample_column), whole);
  whole.matrix.reserve(stored);
  SparseRow row;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].log_base != whole.log_base)
      throw InputError("{} and {} record logs to different bases. Save them alike.", files[0].path.string(),
                       files[i].path.string());
    const size_t lacking = genes.names.size() - columns[i].size();
    if (lacking >= columns[i].size()) {
      throw InputError(
          "{}: it has only {} of the {} of all the files, such as {}. Do they name their genes alike?",
          files[i].path.string(), columns[i].size(), count_of(genes.names.size(), "gene"),
          list_some(parts[i].genes, 3));
    }
    if (lacking > 0)
      whole.notes.push_back(fmt::format("{} lacks {} of the other files, taken as zero.",
                                        files[i].path.filename().string(), count_of(lacking, "gene")));
    for (size_t cell = 0; cell < parts[i].cells.size(); ++cell) {
      parts[i].matrix.read(cell, row);
      for (uint32_t& column : row.columns) column = columns[i][column];
      whole.matrix.append(row);
    }
    for (const std::string& note : parts[i].notes) {
      if (!position_of(whole.notes, note)) whole.notes.push_back(note);
    }
    parts[i] = {};
  }
  return whole;
}

}  // namespace phenoproof
