# The peers in R, for rivals.py. Each line of input names a function and its arguments, and gets a line.
options(warn = -1)
cores <- parallel::detectCores()

installed <- function(packages) {
  all(sapply(strsplit(packages, " ")[[1]], \(name) suppressMessages(requireNamespace(name, quietly = TRUE))))
}

load_cells <- function() {
  read <- function(name, type, size) readBin(name, type, file.size(name) / size)
  obs <<- read.csv("obs.csv", row.names = 1, stringsAsFactors = TRUE)
  genes <<- read.csv("var.csv", row.names = 1)
  x <<- Matrix::sparseMatrix(i = read("indices", "integer", 4), p = read("indptr", "integer", 4),
                             x = read("data", "double", 8), index1 = FALSE, dims = c(nrow(genes), nrow(obs)),
                             dimnames = list(rownames(genes), rownames(obs)))
  TRUE
}

# A vector is saved as the column x. Only the argument is timed,
# so a job first puts its data in the form that its package takes.
answer <- function(work, save = \(table) write.csv(table, "answer.csv")) {
  start <- Sys.time()
  force(work)
  seconds <- as.numeric(Sys.time() - start, units = "secs")
  save(work)
  seconds
}

gsva <- function(method) {
  values <- as.matrix(x)
  sets <- lapply(genes, \(member) rownames(genes)[member > 0])
  answer(t(GSVA::gsva(values, sets, method = method, verbose = FALSE)))
}
gaussian_gsva <- function() gsva("gsva")
ssgsea <- function() gsva("ssgsea")

# Seurat 4.3 takes fold changes of the logs themselves unless it made them.
as_seurat <- function() {
  cells <- Seurat::NormalizeData(Seurat::CreateSeuratObject(expm1(x)), verbose = FALSE)
  Seurat::SetIdent(cells, value = obs$cell_type)
}

module_score <- function() {
  cells <- as_seurat()
  answer(Seurat::AddModuleScore(cells, list(paste0("G", 0:49)))$Cluster1)
}

find_all_markers <- function() {
  cells <- as_seurat()
  answer({
    found <- Seurat::FindAllMarkers(cells, only.pos = TRUE, min.pct = 0.25, verbose = FALSE)
    with(subset(found, p_val_adj < 0.05), setNames(avg_log2FC, paste(cluster, gene)))
  })
}

lasso_cox <- function() {
  values <- t(as.matrix(x))
  answer({
    fit <- glmnet::cv.glmnet(values, cbind(time = obs$months, status = obs$died), family = "cox",
                             foldid = obs$fold)
    predict(fit, values, s = "lambda.min")[, 1]
  })
}

# Each cell is one row at every cut.
# The path ends at 1e-3, not psupertime's 1e-4: the rest is slow, and ours stops early too.
psupertime <- function() {
  values <- Matrix::t(x)
  answer({
    cuts <- nlevels(obs$state) - 1
    cell <- rep(seq_len(nrow(obs)), cuts)
    cut <- rep(seq_len(cuts), each = nrow(obs))
    stacked <- cbind(values[cell, ], Matrix::sparseMatrix(seq_along(cut), cut, x = 1))
    fit <- glmnet::cv.glmnet(stacked, as.integer(obs$state)[cell] > cut, family = "binomial",
                             foldid = obs$fold[cell], lambda = 10^seq(0, -3, -0.1),
                             penalty.factor = rep(1:0, c(ncol(values), cuts)))
    as.matrix(values %*% coef(fit)[1 + seq_len(ncol(values))])[, 1]
  })
}

# The slope of each gene that is detected in a tenth of some group's cells, or 0 unless it passes `max_p`.
# Each cell weighs the same in its unit.
limma_slopes <- function(group, formula, max_p) {
  by <- function(level) Matrix::t(Matrix::fac2sparse(level))
  unit <- interaction(obs$patient, group, drop = TRUE)
  large <- table(unit) >= 10
  sums <- as.matrix(x %*% (by(unit) / Matrix::colSums(x)))[, large]
  shares <- sweep(as.matrix((x > 0) %*% by(group)), 2, table(group), "/")
  logs <- log2(1 + 1e6 * sweep(sums[rowSums(shares >= 0.1) > 0, ], 2, colSums(sums), "/"))
  first <- match(levels(unit), unit)[large]
  units <- data.frame(rank = as.integer(group)[first], patient = droplevels(obs$patient[first]))
  fit <- limma::eBayes(limma::lmFit(logs, model.matrix(formula, units)))
  fit$coefficients[, "rank"] * (p.adjust(fit$p.value[, "rank"], "BH") < max_p)
}
trend_genes <- function() answer(limma_slopes(obs$state, ~ rank + patient, 0.05))
patient_markers <- function() answer(limma_slopes(obs$response, ~rank, 1))

fread <- function(path) {
  answer(data.table::fread(path, nThread = cores, showProgress = FALSE), \(table) {
    writeLines(table[[1]], "rows")
    writeLines(names(table)[-1], "columns")
    writeBin(as.double(unlist(as.list(table)[-1], use.names = FALSE)), "values", size = 4)
  })
}

requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1))) {
  words <- strsplit(line, "\t")[[1]]
  capture.output(reply <- suppressMessages(do.call(words[1], as.list(words[-1]))))
  writeLines(format(reply))
}
