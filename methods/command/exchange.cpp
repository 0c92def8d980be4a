#include "methods/command/exchange.hpp"

#include <fmt/compile.h>
#include <fmt/os.h>
#include <boost/algorithm/hex.hpp>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "harness/data/number_reader.hpp"
#include "harness/io/csv_writer.hpp"
#include "harness/io/delimited.hpp"
#include "harness/study/method_parts.hpp"

namespace phenoproof {
namespace {

using Json = nlohmann::ordered_json;

Json as_json(const Setting& setting) {
  if (setting.kind == Setting::Kind::scalar) {
    Json plain = Json::parse(setting.text, nullptr, false);
    if (plain.is_number() || plain.is_boolean()) return plain;
    return setting.text.starts_with('.') && parse_number(setting.text) ? Json(*parse_number(setting.text))
                                                                       : Json(setting.text);
  }
  Json value = setting.kind == Setting::Kind::list ? Json::array() : Json::object();
  for (const Setting& item : setting.items)
    setting.is_map() ? void(value[item.key] = as_json(item)) : value.push_back(as_json(item));
  return value;
}

std::string as_text(const Json& value) { return value.dump(1, ' ', false, Json::error_handler_t::replace); }

// Programs read these files, so their text is quoted and nothing else.
std::string as_field(std::string_view text) {
  std::string field(1, '"');
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::string outcome_fields(const Outcomes& outcomes, size_t row) {
  const double value = outcomes.values[row];
  if (outcomes.type.is_survival()) return fmt::format("{},{:d}", std::abs(value), had_event(value));
  if (outcomes.type.kind == OutcomeKind::two_classes)
    return fmt::format("{:d}", value == static_cast<double>(outcomes.type.positive));
  return outcomes.type.has_classes() ? as_field(outcomes.type.classes[static_cast<size_t>(value)])
                                     : fmt::format("{}", value);
}

// A table that a program wrote, with its rows in our order.
class Answer {
 public:
  Answer(const Path& path, const std::string& key, const Indices& numbers) : name_(path.filename()) {
    if (!exists(path)) throw InputError("it did not write {}.", name_.string());
    table_ = read_text_table(path);
    Names ids;
    for (const uint32_t number : numbers) ids.push_back(fmt::format("{}{}", key[0], number + 1));
    const Column& given = table_.at({key}, name_);
    rows_ = given.rows_of(Column(ids));
    if (const auto lacking = std::ranges::find(rows_, kAbsent); lacking != rows_.end())
      throw InputError("{} lacks the {} {}.", name_.string(), key,
                       ids[static_cast<size_t>(lacking - rows_.begin())]);
    if (given.size() > ids.size())
      throw InputError("{} has {} for {}.", name_.string(), count_of(given.size(), "line"),
                       count_of(ids.size(), key));
  }

  bool has(const std::string& column) const { return table_.find({column}) != nullptr; }
  Column texts(const std::string& column) const { return table_.at({column}, name_).select(rows_); }
  std::vector<double> numbers(const std::string& column) const {
    return numbers_in(texts(column), fmt::format("column '{}' of {}", column, name_.string()));
  }

  std::vector<std::vector<double>> scores(const OutcomeType& type) const {
    std::vector<std::vector<double>> all;
    for (const std::string& output : type.outputs())
      all.push_back(numbers(output.empty() ? "score" : output));
    return all;
  }

 private:
  Path name_;
  TextTable table_;
  Indices rows_;
};

}  // namespace

std::string options_as_json(const Setting& options) {
  return as_text(options.is_word("none") ? Json::object() : as_json(options));
}

Exchange::Exchange(const MethodInput& input, const Names& genes, Matrix matrix)
    : input_(input), genes_(genes), matrix_(std::move(matrix)) {
  Random random(hash_of("opaque", input.samples.size()));
  row_numbers_ = random.permutation(input.samples.size());
  sample_numbers_ = random.permutation(input.sample_count);
  patient_numbers_ = random.permutation(distinct(input.patients).size());
  std::string pattern = absolute(std::filesystem::temp_directory_path() / "phenoproof-XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
  folder_ = pattern;
}

Exchange::~Exchange() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

void Exchange::write_rows(const Outcomes* outcomes) const {
  std::string text = "row,sample,patient";
  if (outcomes != nullptr) text += outcomes->type.is_survival() ? ",time,event" : ",outcome";
  for (const auto& [name, column] : input_.columns) text += ',' + as_field(name);
  for (const uint32_t row : order_of(row_numbers_)) {
    text += fmt::format("\nr{},s{},p{}", row_numbers_[row] + 1, sample_numbers_[input_.samples[row]] + 1,
                        patient_numbers_[input_.patients[row]] + 1);
    if (outcomes != nullptr) text += ',' + outcome_fields(*outcomes, row);
    for (const auto& [name, column] : input_.columns)
      text += ',' + (column.missing(row) ? "NA" : as_field(column[row]));
  }
  write_file(folder_ / "rows.csv", text + '\n');
}

void Exchange::write_matrix() const {
  const Matrix rows = matrix_.select_rows(order_of(row_numbers_));
  const bool sparse = std::ranges::count(rows.background(), 0) == std::ssize(rows.background());
  size_t count = sparse ? 0 : rows.rows() * rows.columns();
  SparseRow row;
  for (size_t i = 0; i < rows.rows() && sparse; ++i) {
    rows.read(i, row);
    count += row.size();
  }
  fmt::ostream file = fmt::output_file((folder_ / "matrix.mtx").string());
  file.print("%%MatrixMarket matrix coordinate real general\n{} {} {}\n", rows.rows(), rows.columns(), count);
  std::string lines;
  for (size_t i = 0; i < rows.rows(); ++i) {
    sparse ? rows.read(i, row) : void(row = {all_indices(rows.columns()), rows.dense_row(i)});
    lines.clear();
    for (size_t k = 0; k < row.size(); ++k)
      fmt::format_to(std::back_inserter(lines), FMT_COMPILE("{} {} {}\n"), i + 1, row.columns[k] + 1,
                     row.values[k]);
    file.print("{}", lines);
  }
  file.close();
}

void Exchange::write_request(const std::string& options, uint32_t seed, const OutcomeType& type,
                             const Outcomes* outcomes) const {
  Json outcome{{"kind", kOutcomeKindNames[static_cast<size_t>(type.kind)]}, {"classes", type.classes}};
  if (type.kind == OutcomeKind::two_classes) outcome["positive"] = type.classes[type.positive];
  write_file(folder_ / "request.json", as_text({{"protocol", kProtocol},
                                                {"seed", seed},
                                                {"outcome", outcome},
                                                {"options", Json::parse(options)}}));
  std::string genes = "gene\n";
  for (const std::string& gene : genes_) genes += as_field(gene) + '\n';
  write_file(folder_ / "genes.csv", genes);
  write_rows(outcomes);
  write_matrix();
  for (const char* name : {"model", "out"}) create_directory(folder_ / name);
}

void Exchange::save_model(Model& model) const {
  Names& names = model.names["file_names"];
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_ / "model")) {
    if (entry.is_regular_file()) names.push_back(entry.path().lexically_relative(folder_ / "model"));
  }
  names = distinct(names);
  Names& contents = model.names["file_contents"];
  for (const std::string& name : names)
    contents.push_back(boost::algorithm::hex(read_file(folder_ / "model" / name)));
}

void Exchange::restore_model(const Model& model) const {
  const Names& names = model.names.at("file_names");
  for (size_t k = 0; k < names.size(); ++k) {
    const Path name = Path(names[k]).lexically_normal();
    if (name.empty() || name.is_absolute() || *name.begin() == "..")
      throw InputError("the model is damaged.");
    create_directories((folder_ / "model" / name).parent_path());
    write_file(folder_ / "model" / name, boost::algorithm::unhex(model.names.at("file_contents").at(k)));
  }
}

std::vector<GeneWeight> Exchange::read_genes() const {
  const Path path = folder_ / "out/genes.csv";
  if (!exists(path)) throw InputError("it did not write genes.csv.");
  // A fit that chose nothing leaves only the header.
  if (split_words(read_file(path), "\r\n").size() < 2) return {};
  const TextTable table = read_text_table(path);
  const Column& genes = table.at({"gene"}, path.filename());
  const std::vector<double> weights =
      numbers_in(table.at({"weight"}, path.filename()), "column 'weight' of genes.csv");
  const Indices columns = Column(genes_).rows_of(genes);
  for (size_t row = 0; row < columns.size(); ++row) {
    if (columns[row] == kAbsent || std::isnan(weights[row]))
      throw InputError("genes.csv has '{}', which {}.", genes[row],
                       columns[row] == kAbsent ? "it was not given" : "has no weight");
  }
  if (genes.levels().size() < genes.size()) throw InputError("genes.csv lists a gene twice.");
  return strongest_genes(pick(genes_, columns), weights, 0);
}

std::vector<std::vector<double>> Exchange::read_sample_scores(const OutcomeType& type) const {
  return Answer(folder_ / "out/samples.csv", "sample", sample_numbers_).scores(type);
}

std::vector<std::vector<double>> Exchange::read_row_scores(const OutcomeType& type) const {
  return Answer(folder_ / "out/rows.csv", "row", row_numbers_).scores(type);
}

void Exchange::read_row_labels(const OutcomeType& type, Prediction& prediction) const {
  const Answer answer(folder_ / "out/rows.csv", "row", row_numbers_);
  const Column labels = answer.texts("label");
  const Names valid = type.labels();
  for (size_t row = 0; row < labels.size(); ++row) {
    const std::optional<size_t> label = position_of(valid, labels[row]);
    if (!label && labels[row] != "rejected")
      throw InputError("rows.csv has the label '{}'. Expected {} or rejected.", labels[row],
                       list_some(valid, 20));
    prediction.labels.push_back(label ? static_cast<int16_t>(*label) : kRejected);
  }
  if (!answer.has("confidence")) return;
  for (const double confidence : answer.numbers("confidence"))
    prediction.confidences.push_back(static_cast<float>(confidence));
}

}  // namespace phenoproof
