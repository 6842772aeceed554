\name{cc_fit}
\alias{cc_fit}
\alias{cc_necessity}
\title{Parameters of fit, and necessary conditions}
\description{
\code{cc_fit} measures any formula. \code{cc_necessity} measures each condition as a necessary one, and finds the minimal
disjunctions that pass the cuts.
}
\usage{
cc_fit(formula, data, outcome = "", ...)
cc_necessity(data, outcome = "", conditions = NULL, incl.cut = 1,
  cov.cut = 0, ron.cut = 0, depth = 0, ...)
}
\arguments{
  \item{formula}{Text such as \code{"A*~B + C"}, \code{"~(A + B) -> ~Y"}, or for necessity \code{"A + B <- Y"}.}
  \item{data}{Data as for \code{\link{cc_truth_table}}, or a truth table or solution whose cases are used.}
  \item{outcome, conditions}{As for \code{\link{cc_truth_table}}. A formula may name the outcome itself.}
  \item{incl.cut, cov.cut, ron.cut}{The least consistency, coverage and relevance of a necessary expression.}
  \item{depth}{The most conditions in it; 0 for no limit.}
  \item{...}{See \link{ccubes-options}.}
}
\value{
A fit has \code{inclS}, \code{PRI} and \code{covS}, or \code{inclN}, \code{RoN} and \code{covN}, and the \code{table} of
its terms; \code{predict} gives the memberships. Necessity has the \code{table} of what passes, whether that is
\code{complete}, and the figures of all \code{conditions}.
}
\examples{
towns <- system.file("extdata", "cycling.csv", package = "ccubes")
anchors <- list(lanes = c(10, 25, 40), hills = c(1, 4, 7), cycling = c(4, 12, 20))
table <- cc_truth_table(towns, "cycling", "lanes, hills", calibrate = anchors)
cc_fit("lanes*~hills", table)
cc_necessity(table, incl.cut = 0.85)
}
