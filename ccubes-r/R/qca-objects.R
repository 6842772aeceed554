# Reads the objects and matrices of the QCA package. None of this needs that package.

# Columns of levels or scores as a matrix, with -1 for a dash.
coded_matrix <- function(columns) {
  code <- function(column) {
    if (is.factor(column) || is.character(column)) column <- sub("^(-|dc|[?])$", "-1", as.character(column))
    as.numeric(unclass(column))
  }
  matrix(vapply(columns, code, numeric(nrow(columns))), nrow(columns))
}

# The native arguments that describe cases. `data` has the conditions, then the outcome.
coded_cases <- function(data, levels, fuzzy, conditions = sprintf("x%d", seq_along(levels)), outcome = "y",
                        cases = character(nrow(data))) {
  list(.data = data, .levels = levels, .fuzzy = fuzzy, .conditions = conditions, .outcome = outcome, .cases = cases)
}

cases_of_qca <- function(tt) {
  data <- tt$recoded.data
  if (!is.data.frame(data) || !is.data.frame(tt$tt) || ncol(data) != length(tt$noflevels) + 1) {
    fail("data", "this is not a whole truth table of QCA's; build it again")
  }
  outcome <- chartr("{}", "[]", tt$options$outcome)
  if (isTRUE(tt$options$neg.out) && !startsWith(outcome, "~")) outcome <- paste0("~", outcome)
  if (any(tt$noflevels > 2) && !endsWith(outcome, "]")) outcome <- paste0(outcome, "[1]")
  coded_cases(coded_matrix(data), tt$noflevels, unname(tt$fs), names(data)[-ncol(data)], outcome, rownames(data))
}

# Our truth table for one of QCA's, and the numbers of the rows that QCA coded wrongly.
adopt <- function(tt) {
  cases <- cases_of_qca(tt)
  cuts <- tt$options[c("incl.cut", "n.cut", "pri.cut", "exclude")]
  cuts$incl.cut <- sort(unique(cuts$incl.cut), decreasing = TRUE)
  rows <- list(.rows = coded_matrix(tt$tt[seq_along(tt$noflevels)]), .out = as.character(tt$tt$OUT))
  do.call(native, c("adopt_table", cases, rows, cuts[lengths(cuts) > 0]))
}

miscoded <- function(rows) {
  paste0("QCA::truthTable() gave the wrong output to ", if (length(rows) > 1) "rows " else "row ", toString(rows, 60))
}

adopted_table <- function(tt) {
  answer <- adopt(tt)
  if (length(answer$faults) > 0) warn(miscoded(answer$faults), "; the right one is used")
  new_result(answer$table, c("cc_truth_table", "cc_report"))
}
