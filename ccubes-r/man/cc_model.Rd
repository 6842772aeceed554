\name{cc_model}
\alias{cc_model}
\alias{as.data.frame.cc_solution}
\alias{predict.cc_solution}
\alias{cc_rank}
\alias{cc_part}
\alias{cc_counterfactuals}
\title{Models and counterfactuals of a QCA solution}
\description{Reads one model or many, the best ones, the solutions behind an intermediate one, and sets of rows.}
\usage{
cc_model(x, model = 1)
\method{as.data.frame}{cc_solution}(x, ..., which = NULL, by = c("term", "model"))
\method{predict}{cc_solution}(object, newdata = NULL, model = 1, ...)
cc_rank(x, by = "incl", best = 5, ...)
cc_part(x, part)
cc_counterfactuals(x, kind = c("assumptions", "easy", "difficult", "remainders"),
  which = 1, first = 1, n = 1000, ...)
}
\arguments{
  \item{x, object}{A solution. Remainders are also read from a truth table.}
  \item{model}{A model's position.}
  \item{which}{For a data frame, positions of models: by default all, if they are at most 100,000. For assumptions, a
    model; for easy and difficult counterfactuals, a pair by position or name.}
  \item{by}{For a data frame, what a row is. For a ranking, \code{"incl"}, \code{"pri"}, \code{"cov"} or
    \code{"literals"}.}
  \item{newdata}{New cases, which are calibrated as the truth table's were; by default the truth table's own.}
  \item{best}{How many models to keep.}
  \item{part}{\code{"conservative"}, \code{"parsimonious"}, or a pair such as \code{"C1P2"}.}
  \item{kind}{Which rows.}
  \item{first, n}{The rows to list. All are counted.}
  \item{...}{For rankings and counterfactuals, the options of a search.}
}
\value{
\code{cc_model} gives \code{formula}, \code{terms}, \code{inclS}, \code{PRI}, \code{covS} and the \code{fit} of each
term; \code{predict} the membership of each case; \code{cc_part} a solution. A ranking has its \code{table} and the
number of models \code{compared}; counterfactuals have their \code{count} and \code{table}.
}
\examples{
cases <- data.frame(A = c(1, 0, 0, 0, 0, 0, 0), B = c(1, 1, 1, 0, 0, 0, 1),
  C = c(0, 1, 0, 1, 0, 1, 0), D = c(0, 1, 0, 0, 1, 1, 1), Y = c(1, 1, 0, 0, 0, 0, 0))
solution <- cc_intermediate(cases, "A, B, C, D", outcome = "Y")
cc_model(solution)$formula
as.data.frame(solution)
predict(solution, data.frame(A = 0.8, B = 0.6, C = 0, D = 0))
cc_rank(cc_part(solution, "parsimonious"), "literals")
cc_counterfactuals(solution, "easy", "C1P1")
}
