# Times the R package on one analysis, for r.py: Rscript r.R own|hook FILE OUTCOME CUT KIND FIRST_MIN
# It prints the number of models and the median seconds, after one untimed call on a tiny table.

library(ccubes)
options(ccubes.resources = list(threads = 1))
job <- stats::setNames(as.list(commandArgs(TRUE)), c("route", "file", "outcome", "cut", "kind", "first.min"))
first_min <- as.logical(job$first.min)

# From cases to every model with its fit.
own <- function(cases, outcome) {
  function() {
    table <- cc_truth_table(cases, outcome, incl.cut = as.numeric(job$cut))
    solution <- match.fun(paste0("cc_", job$kind))(table, first.min = first_min)
    length(unique(as.data.frame(solution)$model))
  }
}

# From QCA's ready truth table to a QCA_min object.
hook <- function(cases, outcome) {
  table <- do.call(QCA::truthTable, list(cases, outcome, incl.cut = as.numeric(job$cut)))
  include <- if (job$kind == "parsimonious") "?" else ""
  function() length(cc_qca_minimize(table, include = include, first.min = first_min)$solution)
}

prepare <- match.fun(job$route)
invisible(prepare(data.frame(A = c(0, 1, 1), B = c(0, 0, 1), Y = c(0, 1, 1)), "Y")())
work <- prepare(utils::read.csv(job$file)[-1], job$outcome)
seconds <- numeric()
while (length(seconds) < 11 && sum(seconds) < 0.5) {
  started <- Sys.time()
  models <- work()
  seconds <- c(seconds, as.numeric(Sys.time() - started, units = "secs"))
}
cat(models, stats::median(seconds), "\n")
