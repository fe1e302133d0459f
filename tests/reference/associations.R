# python tests/association_examples.py | Rscript tests/reference/associations.R > tests/reference/associations.json
library(survival)
patients <- read.csv(file("stdin"))
genes <- c("strong", "null", "skewed", "rare", "shifted", "with_age")

fit <- function(model, terms, adjusted, data) {
  family <- sub("_entry", "", model)
  if (family %in% c("binomial", "gaussian")) {
    formula <- paste(if (family == "binomial") "event" else "response", "~", terms, if (adjusted) "+ age + stage + factor(site)")
    if (family == "gaussian") return(lm(as.formula(formula), data))
    # glm takes its standard errors from the step before the last, so it is started again at its estimate.
    first <- glm(as.formula(formula), binomial, data, epsilon = 1e-14)
    return(glm(as.formula(formula), binomial, data, start = coef(first)))
  }
  outcome <- if (family == model) "Surv(time, event)" else "Surv(entry, time, event)"
  formula <- paste(outcome, "~", terms, if (adjusted) "+ age + stage + strata(site)")
  coxph(as.formula(formula), data, ties = family, eps = 1e-13, toler.chol = 1e-14, iter.max = 100, model = TRUE)
}

one_gene <- function(gene, model, adjusted) {
  x <- patients[[gene]]
  data <- cbind(patients, x = if (length(unique(x)) == 2) as.numeric(x == max(x)) else scale(x)[, 1])
  alone <- fit(model, "x", adjusted, data)
  product <- fit(model, "x * arm", adjusted, data)
  flipped <- fit(model, "x * I(1 - arm)", adjusted, data)
  term <- function(fitted, name) c(coef(fitted)[[name]], sqrt(vcov(fitted)[name, name]))
  values <- c(term(alone, "x"), term(product, "x:arm"), term(product, "x"), term(flipped, "x"))
  names(values) <- paste0(rep(c("", "product_", "reference_", "treated_"), each = 2), c("effect", "se"))
  c(values, if (inherits(alone, "coxph")) c(ph_p_value = cox.zph(alone)$table["x", "p"]))
}

values <- list()
for (model in c("breslow", "efron", "breslow_entry", "efron_entry", "binomial", "gaussian"))
  for (adjusted in c(FALSE, TRUE))
    values[[paste(model, adjusted)]] <- as.data.frame(t(sapply(genes, one_gene, model, adjusted)))
cat(jsonlite::toJSON(values, digits = I(12), dataframe = "columns"), "\n")
