\name{cc_sweep}
\alias{cc_sweep}
\alias{plot.cc_sweep}
\title{Robustness over a grid of cuts and anchors}
\description{Repeats an analysis under every setting of a grid, and counts how often each term and model survives.}
\usage{
cc_sweep(data, outcome, conditions = NULL, axes, kind = NULL, dir.exp = NULL, ...)
\method{plot}{cc_sweep}(x, axes = utils::head(seq_along(x$axes), 2),
  measure = list(model = 1), main = NULL, ...)
}
\arguments{
  \item{data, outcome, conditions}{As for \code{\link{cc_truth_table}}.}
  \item{axes}{A list of values, named \code{incl.cut}, \code{pri.cut}, \code{n.cut}, or after an anchor of a column in
    \code{calibrate}: \code{"GDP:out"}, \code{"GDP:crossover"}, \code{"GDP:in"} or \code{"GDP:2"}. For the heat map, one
    or two of them by name or position; it averages over the others.}
  \item{kind}{The solution: by default \code{"intermediate"} with \code{dir.exp}, else \code{"parsimonious"}.}
  \item{dir.exp}{As for \code{\link{cc_intermediate}}.}
  \item{x}{A sweep.}
  \item{measure}{\code{list(model = i)} or \code{list(term = i)} for the share of settings that have the i-th most
    frequent one; or \code{"incl"}, \code{"pri"}, \code{"cov"}, \code{"size"} or \code{"positive.rows"}.}
  \item{main}{A title.}
  \item{...}{The options of truth tables and solutions; see \link{ccubes-options}.}
}
\value{A \code{cc_sweep} with the \code{table} of settings, and the \code{terms} and \code{models} by frequency.}
\examples{
towns <- system.file("extdata", "cycling.csv", package = "ccubes")
anchors <- list(lanes = c(10, 25, 40), hills = c(1, 4, 7), cycling = c(4, 12, 20))
grid <- list(incl.cut = c(0.7, 0.8, 0.9), "lanes:crossover" = c(20, 25, 30))
sweep <- cc_sweep(towns, "cycling", "lanes, hills", grid, calibrate = anchors)
sweep
plot(sweep)
}
