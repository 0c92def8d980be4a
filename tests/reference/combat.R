# Writes combat.csv, which combat_test.cpp holds our ComBat to: Rscript combat.R
# Last run with R 4.2.2 and sva 3.46.0.
set.seed(1)
genes <- 20
cases <- list(plain = c(2, 0, 5, 0, 2, 5, 0, 2, 0), lone_sample = c(0, 1, 0, 1, 2, 0, 1))
rows <- lapply(names(cases), function(case) {
  batch <- cases[[case]]
  by_batch <- function(draw) matrix(draw(genes * 6), genes)[, batch + 1]
  noise <- matrix(rnorm(genes * length(batch)), genes)
  value <- round(rnorm(genes, 5) + by_batch(rnorm) + by_batch(rlnorm) * noise, 2)
  value[3, batch == 0] <- 1.5
  value[7, ] <- 0
  adjusted <- sva::ComBat(value, batch)
  data.frame(case, gene = rep(seq_len(genes) - 1, each = length(batch)), batch, value = c(t(value)),
             adjusted = sprintf("%.12g", t(adjusted)))
})
write.csv(do.call(rbind, rows), "combat.csv", row.names = FALSE, quote = FALSE)
