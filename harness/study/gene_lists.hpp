#pragma once

#include "harness/data/cohort.hpp"
#include "harness/study/input_files.hpp"
#include "harness/study/options.hpp"

namespace phenoproof {

// A gene list is a name, a list of gene lists, {path}, {path, set}, {path, column, where}, {matches},
// {family}, {any_of} or {all_of}; docs/studies.md explains them.

/// Checks all that can be checked without the files.
void check_gene_list(const Setting& list);

/// Its genes, sorted and each once. Patterns and families choose among the cohort's.
Names read_gene_list(const Setting& list, const Cohort& cohort, InputFiles& files);

/// The genes that a list, or a file that it names, has more than once.
Names repeated_genes(const Setting& list, InputFiles& files);

/// With the key and the place of another setting.
Setting as_plain_list(const Names& genes, const Setting& place);
/// The options with each gene list among them turned into plain names.
Setting with_gene_lists_read(const OptionSpecs& specs, Setting options, const Cohort& cohort,
                             InputFiles& files);

}  // namespace phenoproof
