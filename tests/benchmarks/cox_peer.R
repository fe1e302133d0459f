# Time glmnet on the inputs that cox.py or recipe.py wrote.
suppressMessages(library(glmnet))
arguments <- commandArgs(TRUE)
folder <- tail(arguments, 1)
given <- function(name) readBin(file.path(folder, name), "double", file.size(file.path(folder, name)) / 8)
y <- cbind(time = given("time"), status = given("event"))
if (arguments[1] != "recipe" && any(given("start") > 1)) y <- survival::Surv(given("start"), given("time"), given("event"))
x <- matrix(given("X"), nrow(y), byrow = TRUE)
halves <- matrix(given("halves"), ncol = nrow(y), byrow = TRUE) > 0

cpu_time <- function(task) sum(system.time(suppressWarnings(task()))[1:2])
best_time <- function(task) {
  times <- c()
  while (length(times) < 5 && sum(times) < 1.5) times <- c(times, cpu_time(task))
  min(times)
}
on_halves <- function(lambda) {
  for (half in seq_len(nrow(halves))) glmnet(x[halves[half, ], ], y[halves[half, ], ], "cox", lambda = lambda)
}

if (arguments[1] == "recipe") {
  times <- c(cpu_time(function() cv.glmnet(x, y, family = "cox")), cpu_time(function() on_halves(given("half_lambdas"))))
} else {
  lambda <- given("lambdas")
  cross_validate <- function() cv.glmnet(x, y, family = "cox", lambda = lambda, foldid = given("folds") + 1)
  tasks <- list(
    function() glmnet(x, y, "cox", lambda = lambda[1:50]), function() glmnet(x, y, "cox", lambda = lambda),
    cross_validate, function() on_halves(given("half_lambdas"))
  )
  times <- c()
  for (task in seq_len(given("tasks"))) times[task] <- if (task == 3 && times[2] > 3) Inf else best_time(tasks[[task]])
  times <- sub("Inf", "Infinity", times)
}
cat(sprintf('{"glmnet %s": [%s]}\n', packageVersion("glmnet"), paste(times, collapse = ", ")))
