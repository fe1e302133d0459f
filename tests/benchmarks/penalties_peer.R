# Time cv.glmnet or rep_pls on the inputs that penalties.py wrote.
arguments <- commandArgs(TRUE)
task <- arguments[1]
given <- function(name) readBin(file.path(arguments[2], name), "double", file.size(file.path(arguments[2], name)) / 8)
y <- given("y")
x <- matrix(given("X"), length(y), byrow = TRUE)
suppressMessages(library(if (task == "pls") "plsVarSel" else "glmnet", character.only = TRUE))
run <- function() {
  if (task == "pls") rep_pls(y, x, N = 10)
  else cv.glmnet(x, y, family = task, lambda = given("lambdas"), foldid = given("folds") + 1)
}
times <- c()
while (length(times) < 5 && sum(times) < 1.5) times <- c(times, sum(system.time(run())[1:2]))
cat(min(times), "\n")
