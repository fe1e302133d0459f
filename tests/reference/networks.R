# qgraph's and corpcor's answers for a CSV of numbers with row names. networks.py runs it.
X <- as.matrix(read.csv(commandArgs(TRUE)[1], row.names = 1))
pairs <- function(M) M[lower.tri(M)] # the upper triangle, row by row
glasso <- function(...) {
  fit <- qgraph::EBICglasso(cor(X), nrow(X), returnAllResults = TRUE, checkPD = FALSE, verbose = FALSE, ...)
  list(lambda = fit$lambda[which.min(fit$ebic)], weights = pairs(fit$optnet))
}
covariance <- corpcor::cov.shrink(X, verbose = FALSE)
answers <- list(
  versions = paste("qgraph", packageVersion("qgraph"), "corpcor", packageVersion("corpcor")),
  glasso = glasso(),
  glasso_tight = glasso(thr = 1e-9, threshold = FALSE), # else R takes thr for threshold
  glasso_threshold = glasso(thr = 1e-9, threshold = TRUE),
  shrinkage = list(
    shrinkage = attr(covariance, "lambda"),
    variance_shrinkage = attr(covariance, "lambda.var"),
    weights = pairs(corpcor::pcor.shrink(X, verbose = FALSE)),
    first_row = unname(covariance[1, ])
  )
)
cat(jsonlite::toJSON(answers, digits = 10, auto_unbox = TRUE))
