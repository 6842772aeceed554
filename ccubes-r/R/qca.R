# The QCA workflow, under the argument names of the QCA package.

cc_calibrate <- function(x, type = c("fuzzy", "crisp"), thresholds, logistic = NULL, idm = 0.95, below = 1, above = 1,
                         ...) {
  if (missing(thresholds)) fail("option", "give the `thresholds`, as in thresholds = c(20, 50, 80)")
  if (!is.character(type) || !type[1] %in% c("fuzzy", "crisp")) fail("option", "`type` must be \"fuzzy\" or \"crisp\"")
  values <- plain_column(x, FALSE, FALSE)
  if (!is.numeric(values)) fail("data", "only numbers can be calibrated")
  method <- if (type[1] == "crisp") "crisp" else if (!is.null(logistic)) if (isTRUE(logistic)) "logistic" else "linear"
  how <- list(thresholds = thresholds, method = method, idm = idm, below = below, above = above)
  stats::setNames(calibrated(values, utils::modifyList(how, list(...)))$scores, names(x))
}

# `how` is a list of options, or just the thresholds: numbers, perhaps under QCA's names for them, or text.
calibrated <- function(values, how) {
  if (!is.list(how)) how <- list(thresholds = how)
  if (!is.null(names(how$thresholds))) {
    how$thresholds <- toString(sprintf("%s=%.17g", names(how$thresholds), how$thresholds))
  }
  if (is.character(how$thresholds)) names(how)[names(how) == "thresholds"] <- ".text"
  do.call(native, c(list("calibrate", .x = values), how))
}

# Pairs of a column and its calibration.
calibrations <- function(calibrate) {
  if (length(calibrate) > 0 && (!is.list(calibrate) || is.null(names(calibrate)))) {
    fail("option", "`calibrate` must be a list with an entry for each column, as in list(GDP = c(20, 50, 80))")
  }
  pair <- function(name, how) list(name, Filter(Negate(anyNA), calibrated(numeric(), how)$calibration))
  unname(Map(pair, names(calibrate), calibrate))
}

# Calls a native function on cases. The answer remembers how they were read, so that new ones are read alike.
on_cases <- function(.name, data, outcome, conditions, ..., calibrate = NULL, cases = NULL, use.labels = NA) {
  frame <- as_frame(data, outcome, cases, use.labels)
  reading <- list(calibrate = calibrations(calibrate), use.labels = use.labels)
  answer <- native(
    .name, .data = frame, outcome = outcome, conditions = column_names(conditions, frame),
    calibrate = reading$calibrate, ...
  )
  new_result(answer, c(paste0("cc_", .name), "cc_report"), reading = reading)
}

cc_truth_table <- function(data, outcome = "", conditions = NULL, incl.cut = 1, n.cut = 1, pri.cut = 0, exclude = NULL,
                           ...) {
  if (inherits(data, "QCA_tt")) {
    if (nargs() > 1) fail("option", "a truth table of QCA's has its options already")
    return(adopted_table(data))
  }
  on_cases(
    "truth_table", data, outcome, conditions, incl.cut = incl.cut, n.cut = n.cut, pri.cut = pri.cut, exclude = exclude,
    ...
  )
}

# Splits the arguments of a solution into a truth table, built first if need be, and the other options.
table_and_options <- function(input, ...) {
  options <- list(...)
  if (inherits(input, "QCA_tt")) input <- adopted_table(input)
  if (inherits(input, "cc_truth_table")) {
    return(list(input, options))
  }
  defaults <- native("defaults")
  resources <- c(names(defaults$resources), "progress")
  given <- chartr("_", ".", names(options) %||% character(length(options)))
  is_own <- given %in% names(defaults$solution)
  list(do.call(cc_truth_table, c(list(input), options[!is_own])), options[is_own | given %in% resources])
}

solve_table <- function(.kind, input, include, ...) {
  included <- setdiff(trimws(unlist(strsplit(as.character(include), ","))), c("", "1"))
  if (!all(included %in% c("C", if (.kind != "conservative") "?"))) {
    fail("option", "`include` may be \"C\"; remainders are used by cc_parsimonious() and cc_intermediate()")
  }
  parts <- table_and_options(input, ...)
  if ("C" %in% included) parts[[2]]$include.contradictions <- TRUE
  new_solution(do.call(native, c(list("solve", .x = state_of(parts[[1]]), .kind = .kind), parts[[2]])), parts[[1]])
}

new_solution <- function(answer, source) new_result(answer, c("cc_solution", "cc_report"), reading = source$reading)

cc_conservative <- function(input, ..., include = "") solve_table("conservative", input, include, ...)

cc_parsimonious <- function(input, ..., include = "") solve_table("parsimonious", input, include, ...)

cc_intermediate <- function(input, dir.exp = NULL, ..., include = "") {
  solve_table("intermediate", input, include, dir.exp = expectations(dir.exp), ...)
}

# Expectations named by condition, as in c(A = 1, B = 0), in the notation of formulas.
expectations <- function(given) {
  if (is.null(names(given))) {
    return(given)
  }
  given <- given[given != "-"]
  sprintf("`%s`[%s]", names(given), chartr(";", ",", given))
}

cc_part <- function(x, part) {
  pair <- match(part, x$pairs$pair)
  if (!isTRUE(part %in% c("conservative", "parsimonious", x$pairs$pair))) {
    fail("option", "`part` must be \"conservative\", \"parsimonious\" or the name of a pair, such as \"C1P1\"")
  }
  answer <- if (is.na(pair)) {
    native("part", .x = state_of(x), .kind = part)
  } else {
    native("part", .x = state_of(x), .kind = "intermediate", .pair = pair)
  }
  new_solution(answer, x)
}

# As on_cases(), but `data` may also be a result whose cases are used.
on_any_cases <- function(.name, data, outcome, conditions, ...) {
  if (inherits(data, "QCA_tt")) data <- adopted_table(data)
  if (!inherits(data, "cc_report")) {
    return(on_cases(.name, data, outcome, conditions, ...))
  }
  if (!identical(outcome, "") || !is.null(conditions)) fail("option", "a result has its outcome and conditions already")
  new_result(native(.name, .x = state_of(data), ...), c(paste0("cc_", .name), "cc_report"), reading = data$reading)
}

cc_fit <- function(formula, data, outcome = "", ...) on_any_cases("fit", data, outcome, NULL, .formula = formula, ...)

cc_necessity <- function(data, outcome = "", conditions = NULL, incl.cut = 1, cov.cut = 0, ron.cut = 0, depth = 0,
                         ...) {
  on_any_cases(
    "necessity", data, outcome, conditions, incl.cut = incl.cut, cov.cut = cov.cut, ron.cut = ron.cut, depth = depth,
    ...
  )
}

cc_sweep <- function(data, outcome, conditions = NULL, axes, kind = NULL, dir.exp = NULL, ...) {
  if (missing(axes) || !is.list(axes) || is.null(names(axes))) {
    fail("option", "`axes` must be a named list, as in list(incl.cut = c(0.75, 0.8), n.cut = 1:2)")
  }
  axes <- unname(Map(function(name, values) list(parameter = name, values = values), names(axes), axes))
  on_cases("sweep", data, outcome, conditions, axes = axes, kind = kind, dir.exp = expectations(dir.exp), ...)
}
