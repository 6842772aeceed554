\name{plot.cc_solution}
\alias{plot.cc_solution}
\alias{plot.cc_fit}
\alias{plot.cc_truth_table}
\alias{plot.cc_necessity}
\alias{cc_configuration}
\alias{cc_prime_chart}
\title{Pictures of QCA results}
\description{
The configuration chart of core and peripheral conditions, the XY plot, and the prime implicant chart. The two charts
are also results of their own, which can be printed and plotted.
}
\usage{
\method{plot}{cc_solution}(x, type = c("configuration", "xy", "primes"), model = 1, ...)
\method{plot}{cc_fit}(x, ...)
\method{plot}{cc_truth_table}(x, formula, ...)
\method{plot}{cc_necessity}(x, which = 1, ...)
cc_configuration(x, model = 1, core = NULL, core.model = 1)
cc_prime_chart(x, all = TRUE, ...)
}
\arguments{
  \item{x}{A result; a solution for the two charts.}
  \item{type}{The picture. The other three methods draw XY plots.}
  \item{model}{A model's position.}
  \item{formula}{An expression, as for \code{\link{cc_fit}}.}
  \item{which}{The position of a necessary expression.}
  \item{core, core.model}{A parsimonious solution and its model, to decide what is core. An intermediate solution knows
    its own.}
  \item{all}{All prime implicants, or only those in some model.}
  \item{...}{\code{main}, a title; for an XY plot \code{labels}, which is \code{"deviant"}, \code{"all"} or
    \code{"none"}; for a prime implicant chart \code{most}, the number of terms to draw. \code{cc_prime_chart} takes the
    options of a search.}
}
\value{The charts have a \code{table}. The plots are called for their pictures.}
\examples{
cases <- data.frame(A = c(1, 0, 0, 0, 0, 0, 0), B = c(1, 1, 1, 0, 0, 0, 1),
  C = c(0, 1, 0, 1, 0, 1, 0), D = c(0, 1, 0, 0, 1, 1, 1), Y = c(1, 1, 0, 0, 0, 0, 0))
solution <- cc_intermediate(cases, "A, B, C, D", outcome = "Y")
plot(solution)
plot(solution, "xy")
plot(cc_part(solution, "parsimonious"), "primes")
cc_configuration(solution)
}
