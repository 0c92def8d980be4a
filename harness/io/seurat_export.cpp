#include "harness/io/seurat_export.hpp"

#include <fmt/format.h>

#include "harness/io/input_kind.hpp"

namespace phenoproof {
namespace {

std::string as_r_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter == '\n' ? "\\n" : std::string{letter};
  }
  return quoted + '"';
}

}  // namespace

std::string seurat_export_advice(const Path& path) {
  const std::string file = as_r_string(absolute(path).lexically_normal().string());
  const std::string start = first_bytes(path);
  const std::string ending = lower_case(path.extension().string());
  std::string load = fmt::format("readRDS({})", file);
  if (start.starts_with("RDX") || ending == ".rdata" || ending == ".rda")
    load = fmt::format("Find(function(object) inherits(object, \"Seurat\"), mget(load({})))", file);
  if (start.starts_with("\x89HDF")) load = fmt::format("SeuratDisk::LoadH5Seurat({})", file);
  return fmt::format(R"({0}: only R can read this file. To export a Seurat object with its metadata, run in R:

local({{
  library(SeuratObject)
  object <- {1}
  if (!inherits(object, "Seurat")) stop("No Seurat object. Save a SingleCellExperiment with zellkonverter::writeH5AD.")
  assay <- object[[if ("RNA" %in% names(object)) "RNA" else DefaultAssay(object)]]
  if (inherits(assay, "Assay5")) assay <- JoinLayers(assay)
  counts <- GetAssayData(assay, "counts")
  stopifnot(nrow(counts) > 0, dir.create("{2}"))
  Matrix::writeMM(as(as(counts, "CsparseMatrix"), "generalMatrix"), "{2}/matrix.mtx")
  writeLines(rownames(counts), "{2}/features.tsv")
  writeLines(colnames(counts), "{2}/barcodes.tsv")
  write.csv(object[[]], "{2}/metadata.csv")
}})

Then give the cohort:
  path: {2}/matrix.mtx
  metadata: {2}/metadata.csv)",
                     path.string(), load, file_name_for(path.stem().string()) + "_export");
}

}  // namespace phenoproof
