# Freezes stabs.json from R's stabs package: Rscript tests/reference/stabs.R
library(stabs)
cases <- expand.grid(
  p = c(200, 1000, 20000), q = c(5, 14, 28), cutoff = c(0.6, 0.75, 0.9), B = c(20, 50),
  assumption = c("none", "unimodal", "r-concave"), stringsAsFactors = FALSE
)
cases <- cases[seq(1, nrow(cases), by = 5), ]
solve_for <- function(what, ...) {
  vapply(seq_len(nrow(cases)), function(i) {
    given <- as.list(cases[i, names(cases) != what])
    suppressWarnings(do.call(stabsel_parameters, c(given, sampling.type = "SS", list(...))))[[what]]
  }, 0)
}
frozen <- cbind(
  cases,
  bound = solve_for("PFER"), size_for_1 = solve_for("q", PFER = 1), threshold_for_1 = solve_for("cutoff", PFER = 1)
)
rownames(frozen) <- NULL
writeLines(jsonlite::toJSON(frozen, digits = 10, dataframe = "columns"), "tests/reference/stabs.json")
