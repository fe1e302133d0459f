# Called by risk_peers.py: Rscript risk_peers.R FOLDER. Writes the held-out scores of each of R's peers.
suppressMessages({library(glmnet); library(ranger); library(survival)})
folder <- commandArgs(TRUE)[1]
rows <- read.csv(file.path(folder, "rows.csv"))
values <- file.path(folder, "x.bin")
x <- matrix(readBin(values, "double", file.size(values) / 8), nrow(rows), byrow = TRUE)
colnames(x) <- paste0("g", seq_len(ncol(x)))
y <- Surv(pmax(rows$time, 1e-6), rows$event)
scores <- data.frame(ridge = rows$time * NA, enet = NA, lasso = NA, forest = NA)
set.seed(1)
for (fold in unique(rows$fold)) {
  test <- rows$fold == fold
  inner <- sample(rep_len(1:5, sum(!test)))
  for (peer in list(list("ridge", 0, 0.01), list("enet", 0.5, 0.05), list("lasso", 1, 0.05))) {
    floor <- if (peer[[2]] == 0 && nrow(x) > ncol(x)) 1e-4 else peer[[3]]
    fit <- cv.glmnet(x[!test, ], y[!test], family = "cox", alpha = peer[[2]], foldid = inner, nlambda = 40, lambda.min.ratio = floor)
    scores[test, peer[[1]]] <- predict(fit, x[test, ], s = "lambda.min")
  }
  # A forest's cost grows with the number of distinct times.
  coarse <- ceiling(50 * rank(rows$time[!test], ties.method = "min") / sum(!test))
  forest <- ranger(x = x[!test, ], y = Surv(coarse, rows$event[!test]), num.trees = 200, num.threads = 1, oob.error = FALSE)
  scores$forest[test] <- rowSums(predict(forest, x[test, ], num.threads = 1)$chf)
}
write.csv(scores, file.path(folder, "scores.csv"), row.names = FALSE)
