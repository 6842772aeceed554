# The XY plot.

case_kinds <- data.frame(
  kind = c("typical", "deviant_in_degree", "deviant_in_kind", "uncovered", "irrelevant"),
  label = c("typical", "deviant in degree", "deviant in kind", "uncovered", "irrelevant"),
  pch = c(21, 24, 25, 22, 21), fill = c("#0072b2", "#e69f00", "#d55e00", "#8c8c8c", "white")
)

plot_xy <- function(x, model, labels = c("deviant", "all", "none"), main = NULL) {
  labels <- match.arg(labels)
  data <- native("xy_plot", .x = state_of(x), .model = model)
  points <- do.call(rbind, lapply(data$points, list2DF))
  room <- 0.8 * graphics::par("fin")[1]
  lines <- min(3, ceiling(inches(data$x.label) / room))
  caption <- strwrap(data$x.label, nchar(data$x.label) / lines + 2 + 12 * (lines > 1))
  old <- open_plot(c(1 + 0.2 * length(caption), 0.8, 0.7, 0.3), c(-0.04, 1.04), c(-0.04, 1.04), pty = "s")
  on.exit(graphics::par(old))
  graphics::abline(h = 0.5, v = 0.5, lty = 2, col = ink["grey"])
  graphics::abline(0, 1, col = ink["grey"])
  kinds <- case_kinds[match(points$kind, case_kinds$kind), ]
  graphics::points(points$x, points$y, pch = kinds$pch, bg = kinds$fill, col = ink["dark"], cex = 1.2)
  is_named <- labels == "all" | labels == "deviant" & !points$kind %in% c("typical", "irrelevant")
  label_points(points, is_named)
  for (side in 1:2) graphics::axis(side, 0:4 / 4, las = 1, cex.axis = 0.85)
  graphics::box()
  graphics::mtext(caption, 1, 1.4 + seq_along(caption), cex = fitting(caption, room))
  graphics::mtext(data$y.label, 2, 2.9)
  heading(main %||% if (data$necessity) "Necessity" else "Sufficiency", 1.8)
  graphics::mtext(paste(field(data$figures, 1), figure(field(data$figures, 2)), collapse = "    "), 3, 0.5, cex = 0.85)
  used <- case_kinds[case_kinds$kind %in% points$kind, ]
  legend_below(used$label, pch = used$pch, pt.bg = used$fill, pt.cex = 1.2)
  invisible(x)
}

# Writes each name on the side of its point where it covers least. Cases on one spot share a label.
label_points <- function(points, is_named) {
  gap <- graphics::strheight("M", cex = 0.7)
  taken <- cbind(points$x, points$y, gap / 2, gap / 2)
  named <- points[is_named, ]
  for (spot in split(named, paste(round(named$x, 2), round(named$y, 2)))) {
    text <- toString(spot$case, width = 30)
    half <- graphics::strwidth(text, cex = 0.7) / 2
    x <- spot$x[1] + c(1, -1, 0, 0, 1, -1, 1, -1) * (half + gap)
    y <- spot$y[1] + c(0, 0, 1, -1, 1, 1, -1, -1) * 1.6 * gap
    clashes <- vapply(seq_along(x), function(at) {
      sum(abs(taken[, 1] - x[at]) < taken[, 3] + half & abs(taken[, 2] - y[at]) < taken[, 4] + 0.7 * gap)
    }, 0)
    best <- which.min(clashes + 100 * (abs(x - 0.5) + half > 0.54 | abs(y - 0.5) + gap / 2 > 0.54))
    graphics::text(x[best], y[best], text, cex = 0.7, col = ink["dark"])
    taken <- rbind(taken, c(x[best], y[best], half, 0.7 * gap))
  }
}
