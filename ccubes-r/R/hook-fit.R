# Stand-ins for the two functions in which QCA's minimize() parses its own terms again. These use the terms' matrix.

# The matrix of the terms that minimize() is working on, which `written` must name.
current_terms <- function(frame, written) {
  terms <- (frame$i.sol.index %||% frame$p.sol)$reduced$expressions
  if (!identical(paste(rownames(terms), collapse = "+"), paste(written, collapse = "+"))) unrecognised()
  terms
}

make_chart <- function(primes, configs, ...) {
  if (is.matrix(primes)) {
    return(structure(native("covers", .terms = primes, .rows = configs),
      dimnames = list(rownames(primes), NULL), class = c("matrix", "pic")
    ))
  }
  frame <- parent.frame()
  native("covers", .terms = current_terms(frame, primes), .rows = frame$inputt)
}

new_frame <- function(columns, row_names) structure(columns, row.names = row_names, class = "data.frame")

# The parameters of fit of all terms together, and of each model if there are several, as a QCA_pof object.
model_fit <- function(setms, outcome, data, relation, ...) {
  frame <- parent.frame()
  more <- list(...)
  if (is.null(frame$i.sol.index)) limit_assumptions(frame)
  terms <- current_terms(frame, setms)
  models <- c(list(seq_len(nrow(terms))), lapply(more$solution.list, match, rownames(terms)))
  fits <- do.call(native, c("fits", frame$.cases, list(.terms = terms, .models = models)))
  # R sums in extended precision. Dropping the last digits makes a figure such as 0.7375 print as it does there.
  fits[c("terms", "models")] <- lapply(fits[c("terms", "models")], signif, 14)
  names(fits$memberships) <- rownames(terms)
  case_names <- rownames(data)
  scores <- frame$.cases$.data
  for (at in which(!vapply(data[seq_len(ncol(terms))], is.numeric, NA))) {
    data[[at]] <- replace(scores[, at], scores[, at] == -1, frame$noflevels[at])
  }
  ends <- cumsum(lengths(models))
  is_alone <- length(models) == 1
  figures <- function(rows, row_names) {
    rows[which(rows < if (is_alone) 1e-5 else 1e-4)] <- 0
    columns <- lapply(seq_len(ncol(rows)), function(at) rows[, at])
    new_frame(stats::setNames(columns, c("inclS", "PRI", "covS", "covU")[seq_along(columns)]), row_names)
  }
  part <- function(at, label) {
    model <- models[[at]]
    list(
      incl.cov = figures(fits$terms[ends[at] - rev(seq_along(model)) + 1, , drop = FALSE], rownames(terms)[model]),
      sol.incl.cov = figures(fits$models[at, , drop = FALSE], label),
      pims = new_frame(fits$memberships[model], case_names)
    )
  }
  overall <- part(1, nrow(terms) + 1L)[c(1, 3, 2)]
  overall$incl.cov$cases <- more$cases
  result <- if (is_alone) {
    overall
  } else {
    individual <- lapply(seq_along(models)[-1], part, "expression")
    list(
      overall = overall, individual = individual, essential = more$essential, pims = overall$pims, relation = relation
    )
  }
  result$categories <- frame$output$tt$categories
  renamed <- names(data)[match(names(result$categories), names(frame$indata))]
  if (length(renamed) > 0) names(result$categories) <- renamed
  result$options <- c(list(
    setms = overall$pims, outcome = scores[, ncol(scores)], data = data, relation = relation,
    inf.test = "", incl.cut = c(0.75, 0.5), add = NULL, use.labels = FALSE
  ), more)
  structure(result, class = "QCA_pof")
}
