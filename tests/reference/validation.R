# Freezes validation.json from R's survival package: Rscript tests/reference/validation.R
library(survival)
set.seed(11)
n <- 80
x <- matrix(round(rnorm(n * 3), 2), n)
stratum <- rep(0:1, each = n / 2)
death <- rexp(n, exp(0.8 * x[, 1] - 0.5 * x[, 2] + stratum))
censoring <- rexp(n, 0.5)
time <- ceiling(10 * pmin(death, censoring)) / 10 # with ties
event <- death <= censoring
y <- Surv(time, event)

first <- coxph(y ~ x[, 1] + strata(stratum), ties = "breslow")
joint <- coxph(y ~ x + strata(stratum), ties = "breslow")
both <- concordance(joint, first)
risk <- vapply(seq_len(n), function(i) {
  baseline <- subset(basehaz(joint, centered = FALSE), strata == paste0("stratum=", stratum[i]) & time <= 0.5)
  1 - exp(-max(baseline$hazard) * exp(sum(x[i, ] * coef(joint))))
}, 0)
curve <- summary(survfit(y ~ 1, conf.type = "log-log"), times = 0.5)
values <- list(
  survival = as.character(packageVersion("survival")),
  x = x, time = time, event = event, stratum = stratum,
  coef = unname(coef(joint)), p = unname(summary(joint)$coefficients[, 5]), risk_by_half = risk,
  c = unname(both$concordance), c_se = sqrt(diag(both$var)),
  gain_se = sqrt(drop(c(1, -1) %*% both$var %*% c(1, -1))),
  curve_at_half = c(curve$surv, curve$lower, curve$upper, curve$n.risk)
)
writeLines(jsonlite::toJSON(values, digits = 12, auto_unbox = TRUE), "tests/reference/validation.json")
