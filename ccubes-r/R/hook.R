# Runs QCA's own minimize() on our engine.
#
# A few of QCA's functions are copied, at run time, into an environment that stands between them and QCA's namespace and
# has its own .Call(), makeChart(), pof() and verify.dir.exp(). QCA itself is not changed. The stand-ins read what they
# need from the frame of minimize(), and so the version of QCA is checked first.

hook <- new.env()

known_series <- "3.25"

# The most cells in all lists of simplifying assumptions.
most_assumed <- 1e8

# The copied functions, with the names that each must use for the stand-ins to fit.
known_internals <- list(
  minimize = c(
    "C_QMC", "C_Cubes", "C_getEC", "getSolution", "makeChart", "pof", "verify.dir.exp", "output", "inputt",
    "incl.rem", "p.sol", "i.sol.index", "reduced", "pi.depth", "dots$SA"
  ),
  minimizeLoop = "minimize",
  getSolution = c("solveChart", "makeChart", "reduced"),
  solveChart = c("findmin", "C_solveChart"),
  findmin = "C_findminLpSolveInternal"
)

unrecognised <- function(version = getNamespaceVersion("QCA")) {
  fail(
    "qca", "cc_qca_minimize() knows the internals of QCA ", known_series, ", and does not recognise those of QCA ",
    version, "; use cc_conservative(), cc_parsimonious() or cc_intermediate(), which take QCA's truth tables"
  )
}

new_shim <- function(qca, version) {
  shim <- list2env(list(.Call = call_routine, makeChart = make_chart, pof = model_fit), parent = qca)
  shim$verify.dir.exp <- read_expectations
  for (name in names(known_internals)) {
    copy <- get0(name, qca, mode = "function", inherits = FALSE)
    code <- if (!is.null(copy)) paste(deparse(body(copy)), collapse = " ")
    fits <- vapply(known_internals[[name]], function(word) isTRUE(grepl(word, code, fixed = TRUE)), NA)
    if (!all(fits) || !startsWith(paste0(version, "."), paste0(known_series, "."))) unrecognised(version)
    environment(copy) <- shim
    shim[[name]] <- copy
  }
  shim
}

cc_qca_minimize <- function(...) {
  if (!requireNamespace("QCA", quietly = TRUE)) {
    fail("qca", "cc_qca_minimize() needs the QCA package; cc_parsimonious() and its kin do not")
  }
  qca <- asNamespace("QCA")
  if (is.null(hook$shim) || !identical(parent.env(hook$shim), qca)) {
    hook$shim <- new_shim(qca, chartr("-", ".", getNamespaceVersion(qca)))
  }
  # The user's own call is replayed, so that unquoted names and `$call` come out as they do in QCA.
  call <- sys.call()
  call[[1]] <- as.name("minimize")
  # Compiling the copies would take far longer than running them.
  level <- compiler::enableJIT(0)
  on.exit(compiler::enableJIT(level))
  caller <- parent.frame()
  withCallingHandlers(eval(call, mget(c("minimize", "minimizeLoop"), hook$shim), caller), simpleError = blame_table)
}

# If QCA gives up before its first search, a wrong truth table may be the cause.
blame_table <- function(condition) {
  for (frame in sys.frames()) {
    if (identical(parent.env(frame), hook$shim) && is.null(frame$.cases)) {
      check_table(if (is.list(frame$output)) frame$output$tt)
    }
  }
}

check_table <- function(tt) {
  if (length(tt$options$incl.cut) > 1 || length(tt$options$exclude) > 0) {
    faults <- adopt(tt)$faults
    if (length(faults) > 0) fail("qca", miscoded(faults), "; use cc_truth_table() and cc_parsimonious() or its kin")
  }
}

call_routine <- function(.name, ..., PACKAGE = "QCA") { # nolint: object_name_linter.
  frame <- parent.frame()
  switch(.name,
    C_QMC = {
      is_first <- is.null(frame$.cases)
      if (is_first) frame$.cases <- checked_cases(frame)
      # A parsimonious run throws the first answer away.
      if (is_first && frame$incl.rem && is.null(frame$dir.exp)) ..1 else cc_native_qmc(...)
    },
    C_Cubes = whole(cc_native_cubes(...)),
    C_solveChart = whole(cc_native_solve_chart(...)),
    C_findminLpSolveInternal = ,
    C_findminExact = ,
    C_findminLagrangian = cc_native_findmin(...),
    C_getEC = easy_counterfactuals(frame$.cases, ...),
    do.call(.Call, list(.name, ..., PACKAGE = PACKAGE))
  )
}

whole <- function(answer) {
  if (answer[[length(answer)]]) {
    fail(
      "limit", attr(answer, "shortfall"), ", so a QCA_min object would not hold them all; set first.min = TRUE, or ",
      "use cc_parsimonious() or cc_conservative(), which count the models and build them on demand"
    )
  }
  answer
}

# The cases of a run of minimize(), once it is clear that QCA's R code will not spoil the answer.
checked_cases <- function(frame) {
  check_table(frame$output$tt)
  cases <- cases_of_qca(frame$output$tt)
  has_dashes <- any(cases$.data == -1)
  if (has_dashes && frame$incl.rem && frame$method != "CCubes") {
    fail("qca", "this method misreads dashes; leave `method` out, or use cc_parsimonious()")
  }
  if (!is.null(frame$dir.exp)) check_intermediate(frame, has_dashes)
  ignored <- c("pi.cons", "pi.depth", "first.min")[c(frame$pi.cons, frame$pi.depth, frame$first.min) > 0]
  if (!frame$incl.rem && length(ignored) > 0) warn("without remainders, QCA ignores ", toString(ignored))
  cases
}

check_intermediate <- function(frame, has_dashes) {
  obstacles <- c(
    "from 20 conditions" = length(frame$noflevels) >= 20, "with SA = FALSE" = isFALSE(frame$dots[["SA"]]),
    "with dashes in the data" = has_dashes
  )
  if (any(obstacles)) {
    fail("qca", "QCA cannot follow `dir.exp` ", names(which(obstacles))[1], "; use cc_intermediate()")
  }
}

# Below 20 conditions QCA lists the simplifying assumptions of every model, which can take more memory than there is.
# They are then left out, as QCA does from 20 conditions.
limit_assumptions <- function(frame) {
  levels <- frame$noflevels
  sizes <- exp(drop((frame$p.sol$reduced$expressions == 0) %*% log(levels)))
  rows <- sum(pmin(prod(levels), vapply(frame$output$solution, function(model) sum(sizes[model]), 0)))
  if (length(levels) >= 20 || isFALSE(frame$dots[["SA"]]) || !isTRUE(rows * length(levels) > most_assumed)) {
    return()
  }
  cause <- paste("the models have up to", counted(round(rows), "simplifying assumption"))
  if (!is.null(frame$dir.exp)) fail("limit", cause, ", too many for QCA to follow `dir.exp`; use cc_intermediate()")
  warn(cause, ", so `$SA` is left out; cc_counterfactuals() counts and lists them on demand")
  frame$dots$SA <- FALSE
}

# Expectations stay text, for our parser. QCA's, which is slow, reads only the spellings that ours does not.
read_expectations <- function(data, outcome, conditions, noflevels, dir.exp, ...) {
  none <- matrix(0L, 0, length(conditions))
  given <- as.character(expectations(dir.exp))
  cases <- parent.frame()$.cases
  tryCatch(
    {
      easy_terms(cases, given, none, none)
      given
    },
    ccubes_option_error = function(condition) {
      terms <- asNamespace("QCA")$verify.dir.exp(data, outcome, conditions, noflevels, dir.exp, ...)
      written <- function(term) paste(sprintf("`%s`[%d]", conditions, term - 1L)[term > 0], collapse = "*")
      Filter(nzchar, apply(terms, 1, written))
    }
  )
}

easy_terms <- function(cases, expected, conservative, parsimonious) {
  terms <- list(.expected = expected, .conservative = conservative, .parsimonious = parsimonious)
  do.call(native, c("easy_terms", cases, terms))
}

# The easy counterfactuals of each pair of models. Unlike QCA's routine, this applies every expectation.
easy_counterfactuals <- function(cases, expected, long, conservative, short, parsimonious, assumptions, ...) {
  pairs <- expand.grid(p = seq_len(ncol(parsimonious)), c = seq_len(ncol(conservative)))
  of_pair <- function(p, c) {
    model <- function(terms, positions) terms[positions, , drop = FALSE]
    terms <- easy_terms(cases, expected, model(long, conservative[, c]), model(short, parsimonious[, p]))
    rows <- assumptions[[p]]
    rows[colSums(native("covers", .terms = terms, .rows = rows + 1L)) > 0, , drop = FALSE]
  }
  list(Map(of_pair, pairs$p, pairs$c), NULL, NULL)
}
