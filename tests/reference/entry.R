# Freeze start-stop fits of the data in cox.json: Rscript tests/reference/entry.R (glmnet 5.0 or later).
suppressMessages({library(glmnet); library(survival); library(jsonlite)})
given <- read_json("tests/reference/cox.json", simplifyVector = TRUE)
x <- given$x; event <- given$event; strata <- given$strata
set.seed(21)
late <- runif(nrow(x)) < 0.7
entry <- list(time = round(given$time * runif(nrow(x)) * late, 8), tied = floor(given$tied * runif(nrow(x))) * late)
outcome <- function(time) Surv(entry[[time]], given[[time]], event)

glmnet.control(epsnr = 1e-8, mxitnr = 100)
control <- list(thresh = 1e-14, maxit = 1e7)
grid <- function(y, ties) glmnet(x, y, "cox", cox.ties = ties)$lambda[1] * 0.27^seq(0.01, 1, length.out = 8) # glmnet diverges at 0.2 with Efron ties
solve_path <- function(y, ties = "breslow") {
  lambda <- grid(y, ties)
  list(lambdas = lambda, coef = unname(as.matrix(glmnet(x, y, "cox", lambda = lambda, cox.ties = ties, control = control)$beta)))
}
refit <- function(ties, stratified) {
  group <- if (stratified) strata else rep(1, nrow(x))
  fit <- coxph(outcome("tied") ~ x[, c(1, 10, 20, 30)] + strata(group), ties = ties, eps = 1e-11)
  list(coef = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))), loglik = fit$loglik[2])
}
lambda <- grid(outcome("time"), "breslow")
cv <- cv.glmnet(x, outcome("time"), family = "cox", lambda = lambda, foldid = given$folds, cox.ties = "breslow", control = control)
write_json(list(
  glmnet = as.character(packageVersion("glmnet")), entry = entry,
  paths = list(
    plain = solve_path(outcome("time")), breslow = solve_path(outcome("tied")),
    efron = solve_path(outcome("tied"), "efron"), strata = solve_path(stratifySurv(outcome("tied"), strata))
  ),
  cv = list(lambdas = lambda, cvm = cv$cvm, cvsd = cv$cvsd),
  refits = list(
    breslow = refit("breslow", FALSE), efron = refit("efron", FALSE),
    breslow_strata = refit("breslow", TRUE), efron_strata = refit("efron", TRUE)
  )
), "tests/reference/entry.json", digits = I(11), auto_unbox = TRUE)
