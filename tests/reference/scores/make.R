# Writes the files beside it, which scores_test.cpp holds our markers, scores and annotation to:
#   Rscript make.R PATH_OF_PHENOPROOF
# Last run with Debian 12's R 4.2.2, Seurat 4.3.0, GSVA 1.46.0 and SingleR 2.0.0.
suppressMessages(library(Seurat))
save <- function(table, name) write.csv(table, gzfile(paste0(name, ".csv.gz")), row.names = FALSE)
simulate <- function(cohort) {
  file <- tempfile(fileext = ".h5ad")
  system2(commandArgs(TRUE)[1], c("simulate --patients 8 --cells 320 --genes 150 --depth 200 --cohort", cohort,
                                  "--out", file))
  read <- function(name) as.vector(rhdf5::h5read(file, name))
  column <- function(name) read(paste0("obs/", name, "/categories"))[read(paste0("obs/", name, "/codes")) + 1]
  counts <- Matrix::sparseMatrix(i = read("X/indices") + 1, p = read("X/indptr"), x = read("X/data"),
                                 dimnames = list(read("var/_index"), read("obs/_index")))
  cells <- data.frame(sample = column("sample"), state = column("state"), row.names = colnames(counts))
  NormalizeData(CreateSeuratObject(counts, meta.data = cells), verbose = FALSE)
}
cells <- simulate(1)
counts <- as.matrix(cells[["RNA"]]@counts)
save(data.frame(cell = colnames(counts), sample = cells$sample, state = cells$state, t(counts), check.names = FALSE),
     "counts")

Idents(cells) <- "state"
save(FindAllMarkers(cells, only.pos = TRUE, min.pct = 0.25, return.thresh = 1.1, verbose = FALSE), "markers")

# Sets k = 1 to 6 hold every (k + 6)th gene from the kth.
sets <- lapply(setNames(1:6, paste0("set", 1:6)), function(k) rownames(counts)[seq(k, nrow(counts), k + 6)])
means <- AverageExpression(cells, group.by = "sample")$RNA
means <- means[, order(colnames(means))]
sums <- t(rowsum(t(counts), cells$sample))
score <- function(name, values, ...) {
  scores <- suppressWarnings(GSVA::gsva(values, sets, verbose = FALSE, ...))
  data.frame(score = name, sample = colnames(scores), t(scores))
}
save(rbind(score("gsva", means), score("gsva_poisson", sums, kcdf = "Poisson"),
           score("ssgsea", means, method = "ssgsea", ssgsea.norm = FALSE), score("zscore", means, method = "zscore")),
     "samples")

other <- simulate(2)
groups <- paste(other$state, seq_len(ncol(other)) %% 3, sep = ".")
reference <- round(log2(1 + 1e4 * prop.table(t(rowsum(t(as.matrix(other[["RNA"]]@counts)), groups)), 2)), 3)
types <- sub("[.].*", "", colnames(reference))
save(data.frame(profile = colnames(reference), type = types, t(reference), check.names = FALSE), "reference")
save(data.frame(cell = colnames(counts), label = SingleR::SingleR(cells[["RNA"]]@data, reference, types)$labels),
     "singler")
