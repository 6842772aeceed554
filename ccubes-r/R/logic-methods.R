# Printing, data frames and predictions for tables, covers, models and primes.

# The most models or primes that are printed unless told otherwise.
most_shown <- 20

counted <- function(count, noun) {
  paste0(format(count, big.mark = ",", scientific = FALSE), " ", noun, if (count != 1) "s")
}

print_lines <- function(x, lines) {
  writeLines(c(lines, if (length(x$dropped) > 0) paste("Left out for missing values:", toString(x$dropped))))
  invisible(x)
}

print.cc_table <- function(x, ...) {
  print_lines(x, c(
    paste("A table with", counted(x$on.rows, "ON row")),
    paste0(counted(length(x$inputs), "input"), ": ", toString(x$inputs, width = 100)),
    paste0(counted(length(x$outputs), "output"), ": ", toString(x$outputs, width = 100))
  ))
}

print.cc_cover <- function(x, ...) print_lines(x, x$text)

# A term with the outputs that it feeds, if those differ among the terms.
described <- function(terms) {
  if (length(unique(terms[[3]])) > 1) paste0(terms[[1]], " (", terms[[3]], ")") else terms[[1]]
}

print.cc_models <- function(x, shown = most_shown, ...) {
  texts <- native("model_terms", .x = state_of(x), .first = 1, .count = shown)$texts
  print_lines(x, c(sprintf("M%d: %s", seq_along(texts), texts), x$text))
}

print.cc_primes <- function(x, shown = most_shown, ...) {
  at <- seq_len(if (x$complete) min(x$count, shown) else 0)
  extent <- if (x$complete) "the list is complete" else paste0("the list is not complete (", x$stopped, ")")
  print_lines(x, c(
    described(as.data.frame(x, which = at)), if (x$count > length(at)) "...",
    paste0(counted(x$count, "prime"), "; ", extent)
  ))
}

as.data.frame.cc_table <- function(x, ...) native("on_rows", .x = state_of(x))

as.data.frame.cc_cover <- function(x, ...) x$table

as.data.frame.cc_models <- function(x, ..., which = NULL) {
  by_runs(positions(which, x$model.count, "which"), function(first, count) {
    answer <- native("model_terms", .x = state_of(x), .first = first, .count = count)
    list2DF(c(list(model = rep(first - 1 + seq_len(count), answer$sizes)), answer$table))
  })
}

as.data.frame.cc_primes <- function(x, ..., which = NULL) {
  answer <- native("prime_terms", .x = state_of(x), .at = positions(which, x$count, "which"))
  list2DF(append(answer$table, list(weight = answer$weights), after = 3))
}

new_summary <- function(text, table) structure(list(text = text, table = table), class = "cc_summary")

print.cc_summary <- function(x, ...) {
  writeLines(x$text)
  if (NROW(x$table) > 0) {
    writeLines("")
    print(x$table, row.names = FALSE, digits = 3)
  }
  invisible(x)
}

summary.cc_table <- function(object, ...) new_summary(utils::capture.output(print(object)), NULL)

summary.cc_cover <- function(object, ...) new_summary(object$text, object$table[1:3])

summary.cc_models <- function(object, ...) new_summary(object$text, cbind(object$table[1:3], share = object$shares))

summary.cc_primes <- function(object, ...) {
  lengths <- data.frame(literals = seq_along(object$by.length) - 1, primes = as.numeric(object$by.length))
  new_summary(paste0(counted(object$count, "prime"), if (!object$complete) " so far"), lengths[lengths$primes > 0, ])
}

predict.cc_cover <- function(object, newdata, which = NULL, ...) {
  if (missing(newdata)) fail("option", "give the rows to evaluate as `newdata`")
  is_named <- is.list(newdata) || !is.null(colnames(newdata))
  values <- native(
    "predict", .x = state_of(object), .at = chosen(object, which), .rows = if (!is_named) newdata,
    .data = if (is_named) as_frame(newdata, use_labels = object$reading$use.labels %||% NA), ...
  )
  if (length(values) == 1) values[[1]] else values
}

predict.cc_models <- predict.cc_cover

predict.cc_primes <- predict.cc_cover
