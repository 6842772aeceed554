# Records calls to QCA's four native routines, with its answers, on generated tables. It needs QCA, and writes the file
# that test-routines.R reads: Rscript record-calls.R

recorded <- list()
routines <- c("C_Cubes", "C_QMC", "C_solveChart", "C_findminLpSolveInternal")
recorder <- new.env(parent = asNamespace("QCA"))
recorder$.Call <- function(.name, ..., PACKAGE) { # nolint: object_name_linter.
  answer <- do.call(base::.Call, list(.name, ..., PACKAGE = PACKAGE))
  if (.name %in% routines) recorded[[length(recorded) + 1]] <<- list(name = .name, given = list(...), answer = answer)
  answer
}
for (name in c("minimize", "getSolution", "solveChart", "findmin")) {
  recorder[[name]] <- `environment<-`(get(name, asNamespace("QCA")), recorder)
}

set.seed(6)
cells <- list(crisp = 0:1, multi = 0:2, fuzzy = c(0, 0.1, 0.3, 0.4, 0.6, 0.7, 0.9, 1))
for (kind in rep(names(cells), 2)) {
  data <- as.data.frame(replicate(4, sample(cells[[kind]], 14, TRUE)))
  data$Y <- sample(if (kind == "fuzzy") cells$fuzzy else 0:1, 14, TRUE)
  table <- QCA::truthTable(data, "Y", incl.cut = 0.73)
  settings <- list(list(), list(all.sol = TRUE), list(row.dom = TRUE))
  with_remainders <- c(settings, list(list(pi.depth = 2), list(pi.cons = 0.77), list(sol.cons = 0.71, sol.cov = 0.61)))
  for (options in c(settings, lapply(with_remainders, c, include = "?"))) {
    try(do.call(recorder$minimize, c(list(table), options)), silent = TRUE)
  }
}
writeLines(vapply(unique(recorded), deparse1, ""), "recorded-calls.txt")
