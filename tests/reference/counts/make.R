# Writes the tables that count_model_test.cpp reads: Rscript make.R
# Last run with R 4.2.2, edgeR 3.40.2, limma 3.54.1 and statmod 1.5.0.
library(edgeR)
set.seed(1)
save <- function(table, name) write.csv(table, gzfile(name), row.names = FALSE, quote = FALSE)
samples <- data.frame(treated = rep(0:1, 6), patient = rep(1:6, each = 2), age = round(rnorm(12, 60, 10)))
simulate <- function(dispersion) {
  n <- length(dispersion)
  change <- rnorm(n, sd = 2) * (runif(n) < 0.2)
  means <- exp(rnorm(n, 3, 2.2) + outer(change, samples$treated) + rep(rnorm(12, sd = 0.4), each = n))
  matrix(rnbinom(12 * n, mu = means, size = 1 / dispersion), n)
}
# Some features are outliers in dispersion, one is absent from a group, and one from every sample.
varied <- simulate(c(rep(3, 6), 0.4 / rchisq(194, 6)))
varied[7, samples$treated == 0] <- 0
varied[8, ] <- 0
# One dispersion for all makes the prior's degrees of freedom infinite; under 10 features it is not robust.
counts <- list(varied = varied, even = simulate(c(1, rep(0.05, 59))), few = simulate(rexp(7, 4)))
designs <- list(plain = ~treated, paired = ~ treated + factor(patient), aged = ~ treated + age)
tests <- libraries <- list()
for (case in names(counts)) {
  y <- calcNormFactors(DGEList(counts[[case]]))
  libraries[[case]] <- data.frame(case, samples, size = y$samples$lib.size, factor = y$samples$norm.factors)
  for (design in names(designs)) {
    x <- model.matrix(designs[[design]], samples)
    fit <- glmQLFit(estimateDisp(y, x, trend.method = "none", tagwise = FALSE), x, robust = TRUE, abundance.trend = FALSE)
    found <- glmQLFTest(fit, coef = 2)$table
    tests[[paste(case, design)]] <- data.frame(case, design, change = signif(found$logFC, 8), p = signif(found$PValue, 8))
  }
}
save(do.call(rbind, lapply(names(counts), function(case) data.frame(case, counts[[case]]))), "counts.csv.gz")
save(do.call(rbind, libraries), "samples.csv.gz")
save(do.call(rbind, tests), "tests.csv.gz")
