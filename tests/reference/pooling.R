# python tests/pool_examples.py | Rscript tests/reference/pooling.R > tests/reference/pooling.json
library(survival)
suppressMessages(library(metafor))
patients <- read.csv(file("stdin"))

one_gene <- function(gene) {
  data <- patients[!is.na(patients[[gene]]), ]
  data$x <- if (gene == "TP53_mut") data[[gene]] else ave(data[[gene]], data$study, FUN = function(x) scale(x)[, 1])
  estimate <- function(rows) {
    fit <- coxph(Surv(months, status == "dead") ~ x + age + strata(study), rows, ties = "breslow", eps = 1e-11)
    c(coef(fit)[["x"]], sqrt(vcov(fit)["x", "x"]))
  }
  each <- sapply(split(data, data$study), estimate)
  random <- rma(each[1, ], sei = each[2, ], method = "DL")
  values <- c(setNames(estimate(data), c("effect", "se")), random_effect = random$b[1], random_se = random$se)
  values <- c(values, random_p_value = random$pval, setNames(each[1, ], paste0("effect_in_", colnames(each))))
  values <- c(values, setNames(each[2, ], paste0("se_in_", colnames(each))))
  as.list(c(values, if (random$k > 1) c(tau2 = random$tau2, i2 = random$I2, heterogeneity_p_value = random$QEp)))
}

genes <- c("strong", "uneven", "partial", "lone", "G0", "TP53_mut")
cat(jsonlite::toJSON(sapply(genes, one_gene, simplify = FALSE), auto_unbox = TRUE, digits = 10, pretty = TRUE), "\n")
