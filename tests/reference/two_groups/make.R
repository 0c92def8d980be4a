# Writes the tables that two_groups_test.cpp and centroid_alternatives_test.cpp read: Rscript make.R
# Last run with R 4.2.2, limma 3.54.1, e1071 1.7-13 and class 7.3-21.
set.seed(1)
save <- function(table, name) write.csv(table, gzfile(paste0(name, ".csv.gz")), row.names = FALSE)

# The first 24 samples are for fitting, and the rest for scoring.
positive <- sample(rep(c(1, 0, 0), 12))
samples <- data.frame(positive, dose = round(rnorm(36), 2), patient = sample(c(2, 3, 5, 8, 9), 36, TRUE))
values <- round(rnorm(30, 6) + exp(rnorm(30, 0, 0.5)) * matrix(rnorm(30 * 36), 30) + rnorm(30, 0, 0.5) %o% positive, 3)
save(data.frame(gene = rep(0:29, each = 36), value = c(t(values))), "values")

moderated <- function(case, y, design) {
  fit <- limma::eBayes(limma::lmFit(y, model.matrix(design, samples)))
  data.frame(case, effect = fit$coefficients[, 2], t = fit$t[, 2], p = fit$p.value[, 2])
}
# Genes of equal spread give the prior unlimited degrees of freedom.
save(rbind(moderated("plain", values, ~positive), moderated("blocks", values, ~ dose + factor(patient)),
           moderated("equal", values / apply(values, 1, sd), ~dose)), "moderated")
save(data.frame(p = apply(values, 1, function(x) t.test(x[positive == 1], x[positive == 0])$p.value)), "welch")

tables <- as.data.frame(rbind(c(5, 7, 2, 10), c(3, 1, 1, 3), c(0, 4, 4, 0), c(4, 0, 0, 7), c(0, 6, 0, 3),
                              c(107, 26, 3, 36), c(900, 1100, 1000, 1000), matrix(rpois(40, 6), 10)))
names(tables) <- c("a", "b", "c", "d")
save(cbind(tables, t(apply(tables, 1, function(x) {
  limits <- binom.test(x[1:2], conf.level = 0.9)$conf.int
  c(p = fisher.test(matrix(x, 2, byrow = TRUE))$p.value, low = limits[1], high = limits[2])
}))), "tables")

x <- t(values)
train <- 1:24
y <- factor(positive[train])
machine <- attr(predict(e1071::svm(x[train, ], y), x, decision.values = TRUE), "decision.values")
bayes <- predict(e1071::naiveBayes(x[train, ], y), x, type = "raw")
votes <- class::knn(x[train, ], x, y, k = 5, prob = TRUE)
save(cbind(samples, svm = c(machine) * ifelse(colnames(machine) == "1/0", 1, -1),
           bayes = log(bayes[, "1"] / bayes[, "0"]),
           neighbours = ifelse(votes == "1", attr(votes, "prob"), 1 - attr(votes, "prob"))), "samples")
