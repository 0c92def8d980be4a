#pragma once

#include "app/commands.hpp"
#include "harness/expression/markers.hpp"
#include "harness/io/h5ad_writer.hpp"

// What a study finds out about its labels, for one cohort and without a study.

namespace phenoproof {

struct CellsRequest {
  /// The keys of a cohort.
  Setting cohort;
  HeldData held;
  int threads = 0;
};

struct GroupMarker {
  std::string group;
  std::string gene;
  Marker test;
};

/// Each level of the column against the other cells that have one. `options` are those of `describe.markers`.
std::vector<GroupMarker> markers_by_column(const CellsRequest& request, const Setting& column,
                                           const Setting& options, const Console& console);

/// A column for each entry of `describe.signatures`, in the order of the cohort's file.
std::vector<ObsColumn> score_signatures(const CellsRequest& request, const Setting& signatures,
                                        const Console& console);

}  // namespace phenoproof
