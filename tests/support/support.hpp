#pragma once

#include <gmock/gmock.h>

#include <map>

#include "harness/core/error.hpp"
#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

/// Skips the test unless PHENOPROOF_DATA is set. Once it is, a missing file fails.
#define REQUIRE_REAL_DATA() \
  if (real_data().empty())  \
  GTEST_SKIP() << "PHENOPROOF_DATA is not set, so this test on real data was skipped."

namespace phenoproof {

using testing::AllOf;
using testing::Contains;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pointwise;

/// The first folder of PHENOPROOF_DATA, or empty.
Path real_data();
/// The original packages' outputs, which lie beside the data.
inline Path expected_outputs() { return real_data() / ".." / "expected"; }
inline Path source_folder() { return PHENOPROOF_SOURCE; }

/// A folder that lives as long as a test.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Path operator/(const Path& name) const { return path_ / name; }
  const Path& path() const { return path_; }
  Path write(const Path& name, std::string_view text) const;

 private:
  Path path_;
};

using Dense = std::vector<std::vector<float>>;

SparseRows sparse_from(const Dense& values);
Dense dense_from(const Matrix& matrix);
/// Whole numbers from 1 to 9 at about `density` of the places.
Dense random_counts(size_t rows, size_t columns, double density);

/// The message of the InputError that `action` throws.
std::string error_of(const std::function<void()>& action);

using Record = std::map<std::string, std::string>;

/// The rows of a table that agree with every field of `wanted`.
std::vector<Record> read_records(const Path& table, const Record& wanted = {});
std::vector<double> numbers_of(const std::vector<Record>& records, const std::string& column = "value");

struct CommandResult {
  int status;
  /// Both streams.
  std::string output;
};

/// Runs a shell command in the folder, with `phenoproof` standing for the built program.
CommandResult run_shell(const Scratch& folder, const std::string& command);

}  // namespace phenoproof
