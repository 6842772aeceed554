# Grids of marks: the configuration chart, the prime implicant chart, and the terms of a cover.

plot.cc_configuration <- function(x, main = NULL, ...) {
  chart <- x$chart
  terms <- chart$fit$terms
  if (!is.list(terms)) fail("option", "a model without terms has no configuration chart")
  measures <- c(Consistency = "incl", PRI = "pri", `Raw coverage` = "cov", `Unique coverage` = "unique.cov")
  labels <- c(chart$conditions, names(measures))
  conditions <- length(chart$conditions)
  size <- min(1, (graphics::par("fin")[2] - 1.9) / length(labels) / 0.22)
  margins <- c(1, inches(labels, size) + 0.4, 0.9, 0.3)
  old <- open_plot(margins, c(0.5, length(terms) + 0.5), c(length(labels) + 0.5, 0.5))
  on.exit(graphics::par(old))
  graphics::abline(h = seq_len(conditions) + 0.5, col = ink["rule"])
  left <- graphics::grconvertX(0.15 / graphics::par("fin")[1], "nfc")
  rules <- c(0, conditions, length(labels)) + 0.5
  graphics::segments(left, rules, length(terms) + 0.5, rules, xpd = NA, col = ink["dark"])
  graphics::text(left, seq_along(labels), labels, adj = 0, xpd = NA, cex = size)
  narrow <- fitting("0.000 ", graphics::par("pin")[1] / length(terms), size)
  graphics::mtext(seq_along(terms), 3, 0.3, at = seq_along(terms), font = 2, cex = narrow)
  for (at in seq_along(terms)) {
    for (row in seq_len(conditions)) draw_mark(at, row, chart$marks[[at]][[row]], narrow)
    graphics::text(at, conditions + seq_along(measures), figure(unlist(terms[[at]][measures])), cex = narrow)
  }
  heading(main %||% paste("Configurations for", chart$outcome), 2.2)
  whole <- paste(c("Solution consistency", "PRI", "coverage"), figure(unlist(chart$fit[measures[1:3]])))
  graphics::mtext(toString(whole), 1, 0.7, at = left, adj = 0, cex = 0.85)
  legend_below(
    c("core present", "core absent", "peripheral present", "peripheral absent"),
    pch = c(19, 13, 19, 13), pt.cex = c(2, 2, 1.1, 1.1), x.intersp = 1.3
  )
  invisible(x)
}

draw_mark <- function(x, y, mark, size) {
  if (!is.list(mark)) {
    return()
  }
  if (is.na(mark$present)) {
    graphics::text(x, y, mark$level, font = 1 + mark$core, cex = size * if (mark$core) 1.1 else 0.85)
  } else {
    graphics::points(x, y, pch = if (mark$present) 19 else 13, cex = size * if (mark$core) 2.6 else 1.4)
  }
}

plot.cc_prime_chart <- function(x, most = 40, main = NULL, ...) {
  if (length(x$terms) == 0) fail("option", "there is no prime implicant to plot")
  shown <- sort(utils::head(order(-x$share), most))
  room <- graphics::par("fin")
  size <- min(fitting(x$terms[shown], 0.45 * room[1], 0.9), (room[2] - 1.8) / length(shown) / 0.17)
  margins <- c(0.9 + inches(x$rows, size), inches(x$terms[shown], size) + 0.3, 0.6, 0.3)
  old <- open_plot(margins, c(0.5, length(x$rows) + 0.5), c(length(shown) + 0.5, 0.5))
  on.exit(graphics::par(old))
  graphics::abline(h = seq_along(shown), v = seq_along(x$rows), col = ink["rule"])
  fills <- c(ink["dark"], ink["blue"], "white")
  role <- ifelse(x$essential, 1, ifelse(x$share > 0, 2, 3))[shown]
  narrow <- min(size, graphics::par("pin")[1] / length(x$rows) / 0.17)
  for (at in seq_along(shown)) {
    rows <- x$covers[[shown[at]]]
    graphics::points(rows, 0 * rows + at, pch = c(22, 21, 21)[role[at]], bg = fills[role[at]], cex = 1.7 * narrow)
  }
  graphics::mtext(x$terms[shown], 2, 0.5, at = seq_along(shown), las = 1, cex = size, font = 1 + (role == 1))
  graphics::mtext(x$rows, 1, 0.5, at = seq_along(x$rows), las = 2, cex = narrow)
  graphics::mtext("Positive row of the truth table", 1, 1 + inches(x$rows, size) / graphics::par("csi"), cex = 0.9)
  graphics::box(col = ink["grey"])
  extent <- if (length(shown) < length(x$terms)) sprintf(" (%d of %d)", length(shown), length(x$terms))
  heading(main %||% paste0("Prime implicants", extent, if (!x$complete) ", a partial list"))
  legend_below(c("in every model", "in some models", "in none"), pch = c(22, 21, 21), pt.bg = fills, pt.cex = 1.4)
  invisible(x)
}

# A cover, a model or some primes as a grid of terms and inputs.
plot.cc_cover <- function(x, which = NULL, main = NULL, ...) {
  terms <- as.data.frame(x, which = chosen(x, which))
  # Models and primes each have one more column than a cover.
  terms <- unclass(terms)[setdiff(seq_along(terms), c(cc_models = 1, cc_primes = 4)[class(x)])]
  if (length(terms[[1]]) == 0) fail("option", "there is no term to plot")
  labels <- described(terms)
  inputs <- terms[-(1:3)]
  room <- graphics::par("fin")
  size <- min(fitting(labels, 0.4 * room[1], 0.9), (room - c(0, 1.5)) / lengths(list(inputs, labels)) / c(0.4, 0.2))
  margins <- c(0.5, inches(labels, size) + 0.3, 0.7 + inches(names(inputs), size), 0.3)
  old <- open_plot(margins, c(0.5, length(inputs) + 0.5), c(length(labels) + 0.5, 0.5))
  on.exit(graphics::par(old))
  graphics::abline(h = seq(0, length(labels)) + 0.5, col = ink["rule"])
  for (at in seq_along(inputs)) {
    levels <- inputs[[at]]
    present <- if (all(levels %in% c("0", "1", NA))) levels == "1" else rep(NA, length(levels))
    for (row in base::which(!is.na(levels))) {
      draw_mark(at, row, list(present = present[row], level = levels[row], core = FALSE), size)
    }
  }
  graphics::mtext(labels, 2, 0.5, at = seq_along(labels), las = 1, cex = size)
  graphics::mtext(names(inputs), 3, 0.4, at = seq_along(inputs), las = 2, cex = size)
  heading(main %||% "Terms", margins[3] / graphics::par("csi") - 2)
  legend_below(c("1", "0"), pch = c(19, 13), pt.cex = 1.3)
  invisible(x)
}

plot.cc_models <- plot.cc_cover

plot.cc_primes <- plot.cc_cover
