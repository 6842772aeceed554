# QCA's four native routines, with their argument and return shapes.

most_models <- function() getOption("ccubes.max.models", 1e5)

check_matrix <- function(x, name) {
  if (!is.matrix(x) || !(is.numeric(x) || is.logical(x)) || anyNA(x)) {
    fail("data", "`", name, "` must be a numeric or logical matrix without NA")
  }
  x
}

# The routines say only whether a list of models is partial; this attribute says why.
with_shortfall <- function(parts, answer) {
  is_partial <- !is.na(answer$shortfall)
  structure(c(parts, is_partial), shortfall = if (is_partial) answer$shortfall)
}

cc_native_cubes <- function(args) {
  if (!is.list(args)) fail("option", "`args` must be a named list")
  tt <- check_matrix(args[["tt"]], "tt")
  inputs <- seq_len(ncol(tt) - 1)
  data <- check_matrix(args[["data"]] %||% tt[0, , drop = FALSE], "data")
  if (ncol(data) != ncol(tt)) fail("data", "`tt` and `data` must have the same columns")
  levels <- pmax(2, floor(apply(rbind(tt, data, 0)[, inputs, drop = FALSE], 2, max)) + 1)
  cases <- coded_cases(data, unname(levels), as.logical(args[["fs"]] %||% logical(length(inputs))))
  options <- args[intersect(names(args), c("all.sol", "row.dom", "first.min", "pi.cons", "sol.cons", "sol.cov"))]
  if (isTRUE(options$first.min)) options$all.sol <- FALSE
  options$pi.depth <- args[["depth"]][1]
  if (isTRUE(options$sol.cons > 0)) options$sol.depth <- args[["depth"]][2]
  rows <- list(.rows = tt[, inputs, drop = FALSE], .out = c("0", "1")[1 + (tt[, ncol(tt)] == 1)])
  answer <- do.call(native, c("cubes", cases, rows, options, effort = "exact", .most = most_models()))
  colnames(answer$primes) <- colnames(tt)[inputs]
  has_primes <- nrow(answer$primes) > 0
  with_shortfall(list(if (has_primes) answer$primes, if (has_primes) answer$chart, answer[["models"]]), answer)
}

cc_native_qmc <- function(rows, noflevels) {
  check_matrix(rows, "rows")
  cases <- coded_cases(matrix(0, 0, length(noflevels) + 1), unname(noflevels), logical(length(noflevels)))
  primes <- do.call(native, c("qmc", cases, list(.rows = rows - 1, .out = rep("1", nrow(rows)))))
  colnames(primes) <- colnames(rows)
  primes
}

cc_native_findmin <- function(chart) native("findmin", .chart = check_matrix(chart, "chart"))

cc_native_solve_chart <- function(chart, all.sol = FALSE, depth = 0L, size = 0L, max.comb = 0, first.min = FALSE) {
  answer <- native(
    "solve_chart", .chart = t(check_matrix(chart, "chart")), all.sol = all.sol, first.min = first.min,
    .most = most_models()
  )
  with_shortfall(list(answer[["models"]]), answer)
}
