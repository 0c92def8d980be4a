#include "harness/study/differential_spec.hpp"

#include "harness/study/options.hpp"

namespace phenoproof {

Setting resolve_differential(const Setting& given) {
  using enum OptionKind;
  return resolve_options(
      {{"of", column, "cell_type", "the column of types"},
       {"among",
        method,
        "all",
        "only the cells to which this method gives the positive label",
        0,
        0,
        {"all"}},
       {"paired", flag, "auto", "whether each patient has a term", 0, 0, {"auto"}},
       {"min_cells", count, "10", "of a type, for a patient's expression in it to count", 1}},
      given);
}

void check_differential(const Selection& selection) {
  const Setting* const given = selection.spec->find("differential");
  if (given == nullptr) return;
  find_column(*selection.cells.cohort, resolve_differential(*given).at("of"));
  if (!selection.outcomes || selection.judged_per_cell ||
      selection.outcomes->type.kind == OutcomeKind::several_classes ||
      selection.outcomes->type.kind > OutcomeKind::continuous)
    given->fail("it needs an outcome with one value a sample: two classes, ordered or continuous.");
}

}  // namespace phenoproof
