# Writes a toy chip's two annotation packages, built as Bioconductor's are, and the peers' values for six arrays.
# Run in this folder: Rscript make.R. Needs affy, preprocessCore and jsonlite.
suppressMessages({library(affy); library(preprocessCore)})
local({o <- getOption("BioC"); o$affy$probesloc <- o$affy$probesloc[1]; options(BioC = o)}) # never download a CDF
set.seed(1)
side <- 320L
sizes <- c(1, 2, 3, 20, rep(c(8, 11, 16), c(5, 25, 6)))
sets <- paste0(sample(c("a", "B", "AFFX-", "10"), length(sizes), TRUE), seq_along(sizes), "_at")
set <- rep(sets, sizes)
cells <- c(100000, sample(99000, length(set) - 1)) # R names the first 1e+05
toycdf <- new.env(parent = .BaseNamespaceEnv)
for (name in sets) toycdf[[name]] <- cbind(pm = cells[set == name], mm = cells[set == name] + side)

batch <- rep(1:2, each = 3)
level <- rep(rnorm(length(sets), 7, 2), sizes) + rnorm(length(set), 0, 0.8)
noise <- matrix(rnorm(2 * length(set), 0, 0.2), ncol = 2)[, batch] + 0.15 * rt(6 * length(set), 4)
raw <- round(2^(level + noise) + rnorm(length(noise), 80, 8)) # whole numbers, so there are ties

scans <- matrix(50, side^2, 6)
scans[cells, ] <- raw
arrays <- new("AffyBatch", exprs = scans, cdfName = "toycdf", nrow = side, ncol = side)
corrected <- rma.background.correct(raw)
target <- normalize.quantiles.determine.target(corrected)
y <- log2(normalize.quantiles.use.target(corrected, target))

by_set <- function(f) sapply(sets, function(name) f(which(set == name), name), simplify = FALSE)
fits <- by_set(function(j, name) rcModelPLM(y[j, , drop = FALSE]))
effect <- unlist(lapply(fits, function(fit) fit$Estimates[-(1:6)]), use.names = FALSE)
residual <- do.call(rbind, lapply(fits, `[[`, "Residuals"))
within <- apply(residual, 1, function(r) mean(tapply(r, batch, var)))
between <- apply(residual, 1, function(r) var(tapply(r, batch, mean)))
set_sd <- unlist(by_set(function(j, name) median(sapply(1:2, function(k) mad(residual[j, batch == k])))))
weight <- ifelse(within + between > 0, 1 / (within + between), 1)

# rcModelWPLM with the arguments that frma gives it. With `model`, the probe effects are taken out beforehand.
summarize <- function(columns, part, model = FALSE) do.call(rbind, by_set(function(j, name) {
  phi <- if (model) 0 * j else effect[j] - c(sum(effect[j]), 0 * j[-1])
  rcModelWPLM(
    y[j, columns, drop = FALSE] - model * effect[j], matrix(weight[j] / max(weight[j]), length(j), length(columns)),
    row.effects = phi, input.scale = set_sd[name]
  )[[part]][seq_along(columns)]
}))
alone <- function(...) sapply(1:6, summarize, ...)

per_probe <- function(values) setNames(values, as.character(cells)) # saved in compact form; paste() spells names out
toyfrmavecs <- list(
  normVec = per_probe(target), probeVec = setNames(effect, paste(cells)),
  probeVarWithin = per_probe(within), probeVarBetween = per_probe(between),
  probesetSD = set_sd, medianSE = apply(summarize(1:6, "StdErrors"), 1, median), version = package_version("2.18.0")
)
pack <- function(name, objects, ...) {
  dir.create(file.path(name, "data"), recursive = TRUE)
  writeLines(c(paste("Package:", name), "Version: 1.0.0"), file.path(name, "DESCRIPTION"))
  save(list = objects, file = file.path(name, "data", paste0(name, ".rda")), ...)
  if (name == "toyfrmavecs") for (other in c("toybarcodevecs", "toyhsentrezgfrmavecs")) { # as in the real package
    assign(other, list(mu = 1))
    save(list = other, file = file.path(name, "data", paste0(other, ".rda")))
  }
  tar(paste0(name, "_1.0.0.tar.gz"), name, compression = "gzip", tar = "internal")
  unlink(name, recursive = TRUE)
}
toydim <- list2env(list(NROW = side, NCOL = side))
pack("toycdf", c("toycdf", "toydim"), version = 2, compress = "gzip")
pack("toyfrmavecs", "toyfrmavecs", version = 3, compress = "xz")

values <- list(
  versions = sapply(c("affy", "preprocessCore"), function(name) format(packageVersion(name))),
  side = side, sets = sets, sizes = sizes, cells = cells - 1, raw = t(raw),
  corrected = corrected[, 1], rma = exprs(rma(arrays, verbose = FALSE))[sets, ],
  bioconductor = alone("Estimates"), bioconductor_se = alone("StdErrors"), together = summarize(1:6, "Estimates"),
  model = alone("Estimates", TRUE), model_se = alone("StdErrors", TRUE)
)
jsonlite::write_json(values, "values.json", digits = 12, auto_unbox = TRUE, na = "null")
