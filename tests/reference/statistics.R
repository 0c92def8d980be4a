# Writes statistics.csv, which statistics_test.cpp holds our tests to: Rscript statistics.R
# Last run with R 4.2.2 and pROC 1.18.0.
set.seed(1)
rows <- list()
put <- function(case, name, values) {
  rows[[length(rows) + 1]] <<- data.frame(case, name, values = paste(sprintf("%.17g", values), collapse = " "))
}
# A small case takes the exact tests, a large one the normal approximation; rounding makes ties.
for (case in c("small", "small_tied", "large", "large_tied")) {
  n <- if (startsWith(case, "small")) 23 else 130
  truth <- as.numeric(seq_len(n) %% 5 < 2)
  digits <- if (endsWith(case, "tied")) 0 else 6
  a <- round(2 * rnorm(n, truth), digits)
  b <- round(a / 2 + 2 * rnorm(n), digits)
  p <- round(runif(n)^4, digits + 2)
  curve <- function(score) pROC::roc(truth, score, levels = c(0, 1), direction = "<")
  model <- summary(glm(truth ~ scale(a) + b, family = binomial, control = list(epsilon = 1e-15, maxit = 100)))
  put(case, "truth", truth)
  put(case, "a", a)
  put(case, "b", b)
  put(case, "p", p)
  put(case, "auc", pROC::auc(curve(a)))
  put(case, "delong_variance", pROC::var(curve(a), method = "delong"))
  put(case, "delong_p", pROC::roc.test(curve(a), curve(b), method = "delong", paired = TRUE)$p.value)
  put(case, "rank_sum_p", suppressWarnings(wilcox.test(a[truth == 1], a[truth == 0]))$p.value)
  put(case, "signed_rank_p", suppressWarnings(wilcox.test(a, b, paired = TRUE))$p.value)
  greater <- function(...) suppressWarnings(wilcox.test(..., alternative = "greater"))$p.value
  put(case, "rank_sum_greater", greater(a[truth == 1], a[truth == 0]))
  put(case, "rank_sum_less", greater(a[truth == 0], a[truth == 1]))
  put(case, "signed_rank_greater", greater(a - b))
  put(case, "signed_rank_less", greater(b - a))
  put(case, "uncorrected_greater", greater(a - b, exact = n <= 25, correct = FALSE))
  put(case, "mood_p", suppressWarnings(chisq.test(table(truth, a > median(a))))$p.value)
  put(case, "spearman", cor(a, b, method = "spearman"))
  put(case, "holm", p.adjust(p, "holm"))
  put(case, "benjamini_hochberg", p.adjust(p, "BH"))
  put(case, "odds_ratio", exp(model$coefficients[2, 1]))
  put(case, "odds_ratio_p", model$coefficients[2, 4])
}
write.csv(do.call(rbind, rows), "statistics.csv", row.names = FALSE)
