# What is read off the results of QCA.

new_report <- function(answer, class) new_result(answer, c(class, "cc_report"))

format.cc_report <- function(x, style = "text", shown = most_shown, ...) {
  native("report", .x = state_of(x), style = style, shown = shown)
}

print.cc_report <- function(x, ...) {
  cat(format(x, ...))
  invisible(x)
}

as.data.frame.cc_report <- function(x, ...) x$table

summary.cc_report <- function(object, ...) {
  new_summary(sub("\n.*", "", format(object, shown = 0)), as.data.frame(object))
}

summary.cc_truth_table <- function(object, ...) {
  # The output and the number of cases follow the row's number and its levels.
  columns <- object$table[length(object$conditions) + 2:3]
  counts <- rowsum(cbind(rows = 1, cases = columns[[2]]), columns[[1]])
  new_summary(paste("Truth table for", object$outcome), data.frame(OUT = rownames(counts), counts))
}

summary.cc_solution <- function(object, ...) new_summary(object$text, object$terms)

summary.cc_sweep <- function(object, ...) {
  new_summary(paste(counted(nrow(object$table), "setting"), "for", object$outcome), object$terms)
}

as.data.frame.cc_solution <- function(x, ..., which = NULL, by = c("term", "model")) {
  by <- paste0(match.arg(by), "s")
  by_runs(positions(which, x$model.count, "which"), function(first, count) {
    native("solution_models", .x = state_of(x), .first = first, .count = count)[[by]]
  })
}

cc_model <- function(x, model = 1) {
  if (!inherits(x, "cc_solution")) fail("option", "this needs a solution of QCA; see as.data.frame() for other models")
  if (x$model.count == 0) fail("option", x$text)
  first <- positions(model, x$model.count, "model")[1]
  answer <- native("solution_models", .x = state_of(x), .first = first, .count = 1)
  c(
    list(formula = answer$formulas, terms = as.character(answer$terms$term)), answer$models[c("inclS", "PRI", "covS")],
    list(fit = answer$terms[-1])
  )
}

cc_rank <- function(x, by = "incl", best = 5, ...) {
  new_report(native("rank", .x = state_of(x), by = by, best = best, ...), "cc_ranking")
}

cc_counterfactuals <- function(x, kind = c("assumptions", "easy", "difficult", "remainders"), which = 1, first = 1,
                               n = 1000, ...) {
  kind <- if (missing(kind) && inherits(x, "cc_truth_table")) "remainders" else match.arg(kind)
  if (is.character(which)) which <- match(which, x$pairs$pair)
  new_report(native("rows", .x = state_of(x), .which = kind, .at = which, first = first, n = n, ...), "cc_rows")
}

cc_configuration <- function(x, model = 1, core = NULL, core.model = 1) {
  answer <- native(
    "configuration", .x = state_of(x), .model = model, .core = if (!is.null(core)) state_of(core),
    .core_model = core.model
  )
  new_report(answer, "cc_configuration")
}

cc_prime_chart <- function(x, all = TRUE, ...) {
  new_report(native("prime_chart", .x = state_of(x), all = all, ...), "cc_prime_chart")
}

predict.cc_solution <- function(object, newdata = NULL, model = 1, ...) {
  frame <- if (!is.null(newdata)) as_frame(newdata, use_labels = object$reading$use.labels %||% NA)
  answer <- native(
    "membership", .x = state_of(object), .model = model, .data = frame, .calibrate = object$reading$calibrate, ...
  )
  stats::setNames(answer$scores, if (is.null(newdata)) answer$cases else frame[[2]])
}

predict.cc_fit <- function(object, ...) {
  if (...length() > 0) fail("option", "a fit has the memberships of its own cases; call cc_fit() on the new ones")
  stats::setNames(object$scores, object$cases)
}
