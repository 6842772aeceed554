# Times R's QCA on one analysis, for qca.py: Rscript qca.R FILE OPTIONS [ANCHORS...]
# The options are written as in baseline.csv. Anchors such as 10,25,40 calibrate the columns in turn.
# It prints the median seconds of minimize() on a ready truth table, after one untimed call on a tiny table.
arguments <- commandArgs(trailingOnly = TRUE)
pairs <- strsplit(strsplit(arguments[2], " ")[[1]], "=")
settings <- setNames(lapply(pairs, function(pair) type.convert(pair[2], as.is = TRUE)), sapply(pairs, `[`, 1))
for_table <- names(settings) %in% c("outcome", "incl.cut")
cases <- read.csv(arguments[1])[-1]

timed <- function(work) {
  seconds <- c()
  while (length(seconds) < 5 && sum(seconds) < 1) {
    seconds <- c(seconds, system.time(work())[["elapsed"]])
  }
  median(seconds)
}

suppressPackageStartupMessages(library(QCA))
for (column in seq_along(arguments[-(1:2)])) {
  cases[[column]] <- calibrate(cases[[column]], thresholds = as.numeric(strsplit(arguments[column + 2], ",")[[1]]))
}
invisible(minimize(truthTable(data.frame(A = c(0, 1, 1), B = c(0, 0, 1), Y = c(0, 1, 1)), "Y"), include = "?"))
truth <- do.call("truthTable", c(list(cases), settings[for_table]))
cat(timed(function() do.call("minimize", c(list(truth), settings[!for_table]))), "\n")
