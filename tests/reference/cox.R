# Freeze glmnet's and coxph's results for tests/models: Rscript tests/reference/cox.R (glmnet 5.0 or later).
suppressMessages({library(glmnet); library(survival); library(jsonlite)})
set.seed(20)
n <- 70; p <- 90
x <- matrix(rnorm(n * p), n)
x <- round(sweep(x + 0.6 * cbind(0, x[, -p]), 2, runif(p, 0.5, 4), "*") + 5, 2)
risk <- exp(drop(scale(x)[, c(1, 10, 20)] %*% c(1.2, -1, 0.8)))
time <- round(rexp(n, risk), 6) + 1e-6
tied <- as.numeric(cut(rank(time), 9))
event <- sample(rep(0:1, c(20, 50))) # 10 to a fold, so that weighting folds by events or by samples is the same
strata <- rep(1:2, length.out = n)
folds <- integer(n); folds[order(event)] <- rep(1:5, length.out = n)
weights <- c(0, round(runif(p - 1, 0.5, 2), 2))

glmnet.control(epsnr = 1e-8, mxitnr = 100)
solve_path <- function(y, ties = "breslow", ...) {
  top <- glmnet(x, y, "cox", cox.ties = ties, nlambda = 20, lambda.min.ratio = 0.5, ...)$lambda[1]
  lambda <- top * 0.15^seq(0.01, 1, length.out = 12)
  fit <- glmnet(x, y, "cox", lambda = lambda, cox.ties = ties, control = list(thresh = 1e-14, maxit = 1e7), ...)
  list(top = top, lambdas = lambda, coef = unname(as.matrix(fit$beta)))
}
cross_validate <- function(y) {
  lambda <- glmnet(x, y, "cox", cox.ties = "breslow")$lambda[1] * 0.15^seq(0.01, 1, length.out = 30)
  fit <- cv.glmnet(x, y, family = "cox", lambda = lambda, foldid = folds, cox.ties = "breslow", control = list(thresh = 1e-13, maxit = 1e7))
  list(lambdas = lambda, cvm = fit$cvm, cvsd = fit$cvsd, min = fit$lambda.min, one_se = fit$lambda.1se)
}
refit <- function(ties, stratified) {
  group <- if (stratified) strata else rep(1, n)
  fit <- coxph(Surv(tied, event) ~ x[, c(1, 10, 20, 30)] + strata(group), ties = ties, eps = 1e-11)
  list(coef = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))), loglik = fit$loglik[2])
}
write_json(list(
  glmnet = as.character(packageVersion("glmnet")), x = x, time = time, tied = tied, event = event,
  strata = strata, folds = folds, weights = weights,
  paths = list(
    plain = solve_path(Surv(time, event)), breslow = solve_path(Surv(tied, event)),
    efron = solve_path(Surv(tied, event), "efron"), strata = solve_path(stratifySurv(Surv(tied, event), strata)),
    weights = solve_path(Surv(time, event), penalty.factor = weights)
  ),
  cv = list(time = cross_validate(Surv(time, event)), tied = cross_validate(Surv(tied, event))),
  refits = list(
    breslow = refit("breslow", FALSE), efron = refit("efron", FALSE),
    breslow_strata = refit("breslow", TRUE), efron_strata = refit("efron", TRUE)
  )
), "tests/reference/cox.json", digits = I(11), auto_unbox = TRUE)
