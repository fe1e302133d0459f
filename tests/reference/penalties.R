# Freezes glmnet's convex paths and plsVarSel's VIP in penalties.json. Needs glmnet 5.0, plsVarSel and jsonlite.
# Run in this folder: Rscript penalties.R
suppressMessages({library(glmnet); library(plsVarSel)})
glmnet.control(fdev = 0, devmax = 1)
set.seed(6)

make <- function(n, p) {
  X <- round(sweep(matrix(rnorm(n * p), n) + rnorm(n) / 2, 2, runif(p, 0.5, 2), "*") + 1, 2)
  signal <- drop(scale(X[, 1:3]) %*% c(1, -0.8, 0.6))
  list(X = X, gaussian = round(3 + 2 * signal + rnorm(n), 2), binomial = as.integer(signal + rlogis(n) > 0),
       time = rank(rexp(n, exp(signal))), event = as.integer(runif(n) < 0.75), folds = rep_len(1:4, n))
}

paths <- function(data) {
  found <- list()
  for (family in c("gaussian", "binomial", "cox")) for (penalty in c("lasso", "enet", "ridge")) {
    y <- if (family == "cox") cbind(time = data$time, status = data$event) else data[[family]]
    alpha <- c(lasso = 1, enet = 0.5, ridge = 0)[[penalty]]
    shared <- list(data$X, y, family = family, alpha = alpha, cox.ties = "breslow",
                   control = list(thresh = 1e-16, maxit = 1e7))
    lambdas <- do.call(glmnet, c(shared, nlambda = 5, lambda.min.ratio = if (alpha) 0.1 else 1e-4))$lambda
    tuned <- do.call(cv.glmnet, c(shared, list(lambda = lambdas, foldid = data$folds)))
    found[[family]][[penalty]] <- list(
      lambdas = lambdas, coef = unname(as.matrix(tuned$glmnet.fit$beta)),
      intercept = unname(tuned$glmnet.fit$a0), deviance = tuned$cvm)
  }
  found
}

# rep_pls draws nothing but one sample(n) per split, so the seed gives its splits away.
votes <- function(data, y) {
  set.seed(1); splits <- t(replicate(6, sample(length(y))))
  set.seed(1); selected <- rep_pls(y, data$X, N = 6)$rep.selection
  rows <- splits[1, seq_len(floor(0.75 * length(y)))]
  model <- plsr(y[rows] ~ data$X[rows, ], ncomp = 5, validation = "LOO")
  press <- unname(model$validation$PRESS[1, ])
  list(splits = splits - 1, selected = selected - 1, press = press, vip = unname(VIP(model, which.min(press))))
}

frozen <- lapply(list(wide = make(40, 50), tall = make(60, 12)), function(data) c(data, list(
  glmnet = paths(data), pls = lapply(data[c("gaussian", "binomial")], votes, data = data))))
jsonlite::write_json(frozen, "penalties.json", digits = I(9))
