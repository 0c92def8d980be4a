# Writes the tables that survival_test.cpp reads: Rscript make.R
# Last run with R 4.2.2 and survival 3.5-3.
library(survival)
set.seed(1)
n <- 80
d <- data.frame(score = round(rnorm(n), 1), age = round(rnorm(n, 60, 10)), treated = rbinom(n, 1, 0.4),
                weight = sample(3, n, TRUE), site = sample(3, n, TRUE), event = rbinom(n, 1, 0.7))
# Whole months tie events with each other and with censoring.
d$time <- ceiling(rexp(n, exp(0.7 * d$score - 0.8 * d$treated) / 8))
save <- function(table, name) write.csv(table, name, row.names = FALSE, quote = FALSE)
save(d, "subjects.csv")
curve <- survfit(Surv(time, event) ~ 1, d)
save(with(curve, data.frame(time, at_risk = n.risk, events = n.event, censored = n.censor, survival = surv)), "curve.csv")
harrell <- function(formula, w = rep(1, n)) concordance(formula, cbind(d, w), weights = w, reverse = TRUE)$concordance
values <- c(log_rank_p = survdiff(Surv(time, event) ~ treated, d)$pvalue,
            concordance = harrell(Surv(time, event) ~ score),
            weighted = harrell(Surv(time, event) ~ score, d$weight),
            weighted_by_site = harrell(Surv(time, event) ~ score + strata(site), d$weight))
save(data.frame(name = names(values), value = values), "statistics.csv")
save(do.call(rbind, lapply(c("efron", "breslow"), function(ties) {
  fit <- summary(coxph(Surv(time, event) ~ score + age + treated, d, ties = ties, eps = 1e-13, toler.chol = 1e-14))
  data.frame(ties, coefficient = fit$coefficients[, 1], error = fit$coefficients[, 3], p = fit$logtest[["pvalue"]])
})), "cox.csv")
