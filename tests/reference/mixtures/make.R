# Writes the tables that deconvolution_test.cpp reads: Rscript make.R
# Last run with R 4.2.2 and e1071 1.7-13.
set.seed(1)
save <- function(table, name) write.csv(table, name, row.names = FALSE, quote = FALSE)
levels <- matrix(round(exp(rnorm(80, 3) + rnorm(80 * 4)), 1), 80, dimnames = list(NULL, paste0("type", 1:4)))
# Absent types draw negative weights.
truth <- cbind(c(0.4, 0.3, 0.2, 0.1), c(0.7, 0, 0.3, 0), c(0, 0, 0, 1), c(0.05, 0.5, 0, 0.45))
mixtures <- round(levels %*% truth * exp(rnorm(80 * 4, sd = 0.3)), 1)
colnames(mixtures) <- paste0("mixture", 1:4)
save(cbind(levels, mixtures), "genes.csv")
regress <- function(x, y, nu) coef(e1071::svm(x, y, type = "nu-regression", kernel = "linear", nu = nu, scale = FALSE))
save(data.frame(value = regress(log1p(levels), log1p(mixtures[, 1]), 0.5)), "coefficients.csv")
x <- (levels - mean(levels)) / sd(levels)
save(apply(scale(mixtures), 2, function(y) {
  tried <- sapply(1:3 / 4, function(nu) proportions(pmax(regress(x, y, nu)[-1], 0)))
  tried[, which.min(colSums((x %*% tried - y)^2))]
}), "fractions.csv")
