# Rscript tests/reference/counts.R > tests/reference/counts.json
library(edgeR)
set.seed(1)
means <- outer(exp(rnorm(60, 3, 2.5)), exp(rnorm(14, 0, 0.7)))
means[1:8, 1:5] <- 20 * means[1:8, 1:5] # a shift in composition, which plain CPM would miss
counts <- matrix(rnbinom(length(means), mu = means, size = 4), nrow(means))
y <- DGEList(counts)
kept <- filterByExpr(y, min.prop = 0.2)
y <- calcNormFactors(y[kept, , keep.lib.sizes = FALSE])
values <- list(
  edgeR = as.character(packageVersion("edgeR")), counts = counts, kept = unname(kept),
  log_cpm = unname(cpm(y, log = TRUE))
)
cat(jsonlite::toJSON(values, digits = 10, auto_unbox = TRUE), "\n", sep = "")
