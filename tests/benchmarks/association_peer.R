# Rscript association_peer.R FOLDER N: CPU seconds of a bare coxph.fit loop; its effects and errors go to FOLDER/peer.bin.
library(survival)
arguments <- commandArgs(TRUE)
read <- function(name) {
  file <- file.path(arguments[1], name)
  matrix(readBin(file, "double", file.size(file) / 8), as.integer(arguments[2]))
}
X <- scale(read("X.bin"))
patients <- read("patients.bin")
y <- Surv(patients[, 1], patients[, 2])
strata <- as.integer(patients[, 3])
design <- cbind(0, patients[, -(1:3)])
control <- coxph.control()
found <- matrix(0, 2, ncol(X))
seconds <- system.time(for (j in seq_len(ncol(X))) {
  design[, 1] <- X[, j]
  fit <- coxph.fit(design, y, strata, NULL, NULL, control, NULL, "breslow", NULL, resid = FALSE)
  found[, j] <- c(fit$coefficients[1], sqrt(fit$var[1, 1]))
})
writeBin(c(found), file.path(arguments[1], "peer.bin"))
cat(seconds[["user.self"]] + seconds[["sys.self"]])
