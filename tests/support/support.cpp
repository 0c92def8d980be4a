#include "tests/support/support.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "harness/core/random.hpp"
#include "harness/io/delimited.hpp"

namespace phenoproof {

Path real_data() {
  const char* const folders = std::getenv("PHENOPROOF_DATA");
  const std::string list = folders != nullptr ? folders : "";
  return list.substr(0, list.find(':'));
}

Scratch::Scratch() {
  std::string pattern = (std::filesystem::temp_directory_path() / "phenoproof-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

Path Scratch::write(const Path& name, std::string_view text) const {
  create_directories((path_ / name).parent_path());
  write_file(path_ / name, text);
  return path_ / name;
}

SparseRows sparse_from(const Dense& values) {
  SparseRows matrix(values[0].size());
  for (const std::vector<float>& dense : values) {
    SparseRow row;
    for (size_t j = 0; j < dense.size(); ++j) {
      if (dense[j] != 0) row.add(j, dense[j]);
    }
    matrix.append(row);
  }
  return matrix;
}

Dense dense_from(const Matrix& matrix) {
  Dense values;
  for (size_t i = 0; i < matrix.rows(); ++i) values.push_back(matrix.dense_row(i));
  return values;
}

Dense random_counts(size_t rows, size_t columns, double density) {
  Random random(hash_of(rows, columns));
  Dense values(rows, std::vector<float>(columns));
  for (std::vector<float>& row : values) {
    for (float& value : row) value = random.uniform() < density ? static_cast<float>(1 + random.below(9)) : 0;
  }
  return values;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

std::vector<Record> read_records(const Path& table, const Record& wanted) {
  std::vector<Record> records;
  DelimitedReader reader(table);
  while (reader.next()) {
    Record record;
    for (size_t j = 0; j < reader.header().size(); ++j) record[reader.header()[j]] = reader.fields()[j];
    const auto agrees = [&](const auto& field) { return record.at(field.first) == field.second; };
    if (std::ranges::all_of(wanted, agrees)) records.push_back(record);
  }
  return records;
}

std::vector<double> numbers_of(const std::vector<Record>& records, const std::string& column) {
  std::vector<double> numbers;
  numbers.reserve(records.size());
  for (const Record& record : records) numbers.push_back(parse_number(record.at(column)).value_or(kMissing));
  return numbers;
}

CommandResult run_shell(const Scratch& folder, const std::string& command) {
  const Scratch logs;
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are written as shell commands
  const int status = std::system(
      fmt::format("cd '{}' && PATH='{}':$PATH && ({}) > '{}' 2>&1", folder.path().string(),
                  Path(PHENOPROOF_BINARY).parent_path().string(), command, (logs / "output").string())
          .c_str());
  return {WEXITSTATUS(status), read_file(logs / "output")};
}

}  // namespace phenoproof
