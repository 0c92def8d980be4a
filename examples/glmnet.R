# A method for phenoproof in R: glmnet's elastic net on pseudobulk, for two classes.
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[2])
suppressMessages(library(glmnet))

request <- jsonlite::fromJSON("request.json")
rows <- read.csv("rows.csv")
x <- as.matrix(Matrix::readMM("matrix.mtx"))

if (arguments[1] == "fit") {
  set.seed(request$seed)
  model <- glmnet(x, rows$outcome, family = "binomial", alpha = request$options$alpha, lambda = request$options$lambda)
  saveRDS(model, "model/glmnet.rds")
  genes <- read.csv("genes.csv", colClasses = "character", na.strings = character())
  write.csv(data.frame(gene = genes$gene, weight = model$beta[, 1]), "out/genes.csv", row.names = FALSE)
} else {
  scores <- predict(readRDS("model/glmnet.rds"), x, type = "response")[, 1]
  write.csv(data.frame(sample = rows$sample, score = scores), "out/samples.csv", row.names = FALSE)
}
