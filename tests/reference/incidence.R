# Freezes incidence.json from survival, cmprsk and riskRegression: Rscript tests/reference/incidence.R
suppressMessages({library(survival); library(cmprsk); library(riskRegression); library(prodlim)})
set.seed(5)
n <- 150
d <- data.frame(a = round(rnorm(n), 2), b = round(rnorm(n), 2))
waits <- cbind(rexp(n, 0.4), rexp(n, exp(0.8 * d$a)), rexp(n, 0.5 * exp(0.7 * d$b)))
d$time <- ceiling(50 * apply(waits, 1, min)) / 50 # with ties
d$cause <- apply(waits, 1, which.min) - 1
d$entry <- floor(50 * d$time * runif(n) * rbinom(n, 1, 0.5)) / 50
times <- c(0.3, 0.9)

late <- summary(survfit(Surv(entry, time, cause == 1) ~ 1, d, conf.type = "log-log"), times = times)
both <- summary(survfit(Surv(entry, time, factor(cause)) ~ 1, d, id = seq_len(n)), times = times)
plain <- summary(survfit(Surv(time, factor(cause)) ~ 1, d), times = times)
specific <- CSC(Hist(time, cause) ~ a + b, d, ties = "breslow")
risk <- predictRisk(specific, d, times, cause = 1, product.limit = FALSE)
scores <- Score(list(risk), Hist(time, cause) ~ 1, d, times = times, cause = 1, null.model = FALSE, se.fit = FALSE)
cox <- coxph(Surv(entry, time, cause == 1) ~ a + b, d, ties = "breslow")
d$score <- predict(cox)
d$state <- factor(d$cause)
states <- coxph(Surv(entry, time, state) ~ a + b, d, id = seq_len(n), ties = "breslow")
values <- list(
  versions = sapply(c("survival", "cmprsk", "riskRegression"), function(name) as.character(packageVersion(name))),
  data = d, times = times,
  late_curve = cbind(late$surv, late$lower, late$upper, late$n.risk),
  incidence = timepoints(cuminc(d$time, d$cause), times)$est[1, ], incidence_se = plain$std.err[, 2],
  late_incidence = both$pstate[, 2],
  both_risk = t(summary(survfit(states, d[1:10, ]), times = times)$pstate[, , 2]),
  risk = risk, auc = scores$AUC$score$AUC, brier = scores$Brier$score$Brier,
  late_risk = 1 - t(summary(survfit(cox, d), times = times)$surv), late_c = concordance(cox)$concordance,
  proportional_p = cox.zph(coxph(Surv(entry, time, cause == 1) ~ score, d, ties = "breslow"))$table[1, "p"]
)
writeLines(jsonlite::toJSON(values, digits = 10, auto_unbox = TRUE, dataframe = "columns"), "tests/reference/incidence.json")
