# The four pictures, in base graphics. Colours stay apart in grey and for the colour-blind.

ink <- c(dark = "#1a1a1a", blue = "#0072b2", grey = "#8c8c8c", rule = "#dddddd")

figure <- function(values) ifelse(is.na(values), "-", sprintf("%.3f", as.numeric(values)))

field <- function(records, name) unlist(lapply(records, `[[`, name))

# The width of the widest text in inches.
inches <- function(text, cex = 1) max(0, graphics::strwidth(text, "inches", cex = cex))

# The size, at most `most`, at which text fits in a width.
fitting <- function(text, width, most = 1) min(most, width / max(inches(text), 0.01))

# Starts a picture with these margins in inches. The caller restores the parameters that are returned.
open_plot <- function(margins, xlim, ylim, ...) {
  old <- graphics::par(mai = margins, ...)
  graphics::plot.new()
  graphics::plot.window(xlim, ylim, xaxs = "i", yaxs = "i")
  old
}

heading <- function(text, line = 1) {
  cex <- fitting(text, 0.8 * graphics::par("fin")[1], 1.1)
  graphics::mtext(text, 3, line, at = graphics::grconvertX(0.5, "nfc"), font = 2, cex = cex)
}

legend_below <- function(labels, ...) {
  labels <- paste0(labels, "   ")
  cex <- fitting(paste(labels, collapse = strrep(" ", 8)), 0.9 * graphics::par("fin")[1], 0.8)
  graphics::legend(
    graphics::grconvertX(0.5, "nfc"), graphics::grconvertY(0, "nfc"), labels, xjust = 0.5, yjust = 0, horiz = TRUE,
    bty = "n", xpd = NA, cex = cex, text.width = NA, ...
  )
}

plot.cc_solution <- function(x, type = c("configuration", "xy", "primes"), model = 1, ...) {
  switch(match.arg(type),
    configuration = plot(cc_configuration(x, model), ...),
    xy = plot_xy(x, model, ...),
    primes = plot(cc_prime_chart(x), ...)
  )
  invisible(x)
}

plot.cc_fit <- function(x, ...) plot_xy(x, 1, ...)

plot.cc_truth_table <- function(x, formula, ...) {
  if (missing(formula)) fail("option", "give the `formula` to plot against the outcome")
  plot(cc_fit(formula, x), ...)
}

plot.cc_necessity <- function(x, which = 1, ...) {
  if (nrow(x$table) == 0) fail("option", "nothing is necessary at these cuts; plot a cc_fit() of one condition")
  plot(cc_fit(paste(x$table[[1]][positions(which, nrow(x$table), "which")[1]], "<-", x$outcome), x), ...)
}
