# A sweep's heat map.

plot.cc_sweep <- function(x, axes = utils::head(seq_along(x$axes), 2), measure = list(model = 1), main = NULL, ...) {
  if (is.character(axes)) axes <- match(chartr("_", ".", axes), chartr("_", ".", x$axes))
  is_share <- is.list(measure)
  measure <- if (is_share) lapply(measure, `-`, 1) else chartr(".", "_", measure)
  map <- native("heat_map", .x = state_of(x), .axes = positions(axes, length(x$axes), "axes"), measure = measure)
  cells <- do.call(cbind, map$cells)
  down <- if (is.list(map$y)) map$y else list(parameter = "", values = "")
  limits <- if (is_share || all(is.na(cells))) 0:1 else range(cells, na.rm = TRUE)
  if (limits[1] == limits[2]) limits <- limits + c(-0.5, 0.5)
  colours <- grDevices::hcl.colors(64, "Blues 3", rev = TRUE)[6:62]
  margins <- c(0.9, 0.7 + inches(format(down$values)), 0.6, 1)
  old <- open_plot(margins, c(0.5, nrow(cells) + 0.5), c(0.5, ncol(cells) + 0.5))
  on.exit(graphics::par(old))
  shade <- (cells - limits[1]) / diff(limits)
  graphics::rect(
    row(cells) - 0.5, col(cells) - 0.5, row(cells) + 0.5, col(cells) + 0.5,
    col = colours[1 + round(shade * (length(colours) - 1))], border = "white"
  )
  cell <- graphics::par("pin") / dim(cells)
  size <- min(fitting("0.000  ", cell[1], 0.85), cell[2] / 0.2)
  if (size > 0.45) {
    values <- ifelse(is.na(cells), "-", format(round(cells, 3), trim = TRUE))
    is_dark <- shade > 0.5 & !is.na(shade)
    graphics::text(row(cells), col(cells), values, cex = size, col = ifelse(is_dark, "white", "black"))
  }
  graphics::axis(1, seq_len(nrow(cells)), format(map$x$values), tick = FALSE, cex.axis = 0.85, line = -0.5)
  graphics::axis(2, seq_len(ncol(cells)), format(down$values), tick = FALSE, las = 1, cex.axis = 0.85, line = -0.5)
  graphics::mtext(map$x$parameter, 1, 2)
  graphics::mtext(down$parameter, 2, margins[2] / graphics::par("csi") - 2)
  heading(main %||% map$title)
  colour_bar(colours, limits)
  invisible(x)
}

colour_bar <- function(colours, limits) {
  area <- graphics::par("usr")
  across <- area[2] + graphics::xinch(c(0.15, 0.3))
  steps <- seq(area[3], area[4], length.out = length(colours) + 1)
  graphics::rect(across[1], steps[-length(steps)], across[2], steps[-1], col = colours, border = colours, xpd = NA)
  ticks <- Filter(function(tick) tick >= limits[1] && tick <= limits[2], pretty(limits))
  heights <- area[3] + (ticks - limits[1]) / diff(limits) * (area[4] - area[3])
  graphics::text(across[2], heights, format(ticks), pos = 4, offset = 0.3, cex = 0.75, xpd = NA)
}
