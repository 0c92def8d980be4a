#pragma once

#include "harness/study/annotators.hpp"
#include "harness/study/store.hpp"

namespace phenoproof {

struct Prepared {
  /// Of a cohort with the added columns, whose rows are those of the one that was loaded unless a step has
  /// summarised them.
  Cells cells;
  Names columns = {};
  Names notes = {};
  Names warnings = {};
};

/// Runs `prepare` steps, none of which sees an outcome. Equal beginnings run once.
class Preparer {
 public:
  /// Clusters and types are looked for in the store, which may be null.
  Preparer(InputFiles& files, const Store* store) : files_(files), store_(store) {}

  Prepared run(const std::shared_ptr<const Cohort>& cohort, const CohortSpec& spec,
               const std::vector<Setting>& steps);

  /// Stores the columns that had to be computed. Until then nothing is written.
  void save() const;

 private:
  void add_column(const Setting& step, const CohortSpec& spec, Prepared& prepared);

  InputFiles& files_;
  const Store* store_;
  std::map<Digest, Prepared> done_;
  std::map<Digest, std::string> unsaved_;
};

}  // namespace phenoproof
