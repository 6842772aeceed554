\name{cc_parsimonious}
\alias{cc_conservative}
\alias{cc_parsimonious}
\alias{cc_intermediate}
\title{The three solutions of QCA}
\description{
Finds all the smallest models with no remainder, with any remainder, or with those that agree with directional
expectations. The models are counted exactly and built on demand.
}
\usage{
cc_conservative(input, ..., include = "")
cc_parsimonious(input, ..., include = "")
cc_intermediate(input, dir.exp = NULL, ..., include = "")
}
\arguments{
  \item{input}{A truth table, ours or the QCA package's; or data, with the arguments of \code{\link{cc_truth_table}}.}
  \item{dir.exp}{Expectations by name (\code{"A, ~B, M[2], C*D"}), one for each condition (\code{"1, 0, -, 1;2"}), or
    as a named vector of levels.}
  \item{include}{\code{"C"} lets terms hold contradictions.}
  \item{...}{\code{all.sol}, \code{row.dom}, \code{first.min}, \code{pi.cons} and the others in \link{ccubes-options}.
    An option that would do nothing is an error.}
}
\value{
A \code{cc_solution} with \code{model.count}, \code{complete}, \code{size}, \code{status}, \code{lower.bound},
\code{stopped}, the \code{essential} terms, all \code{terms} with their shares of the models, and the \code{pairs} of an
intermediate solution. \code{reason} is \code{"nothing_to_explain"} or \code{"tautology"} for a constant, and
\code{"no_solution"} where the options leave no model.
}
\seealso{\code{\link{cc_model}} for the models, \code{\link{plot.cc_solution}} for pictures.}
\examples{
cases <- data.frame(A = c(1, 0, 0, 0, 0, 0, 0), B = c(1, 1, 1, 0, 0, 0, 1),
  C = c(0, 1, 0, 1, 0, 1, 0), D = c(0, 1, 0, 0, 1, 1, 1), Y = c(1, 1, 0, 0, 0, 0, 0))
table <- cc_truth_table(cases, "Y")
cc_conservative(table)
cc_parsimonious(table)$model.count
cc_intermediate(table, "A, B, C, D")
}
