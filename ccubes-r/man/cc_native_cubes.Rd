\name{cc_native_cubes}
\alias{cc_native_cubes}
\alias{cc_native_qmc}
\alias{cc_native_findmin}
\alias{cc_native_solve_chart}
\title{An engine for a QCA package}
\description{
These take the arguments and return the values of four native routines of QCA 3.25:
\tabular{ll}{
  \code{.Call("C_Cubes", args)} \tab \code{cc_native_cubes(args)} \cr
  \code{.Call("C_QMC", rows, noflevels)} \tab \code{cc_native_qmc(rows, noflevels)} \cr
  \code{.Call("C_findminLpSolveInternal", chart)} \tab \code{cc_native_findmin(chart)} \cr
  \code{.Call("C_solveChart", chart, ...)} \tab \code{cc_native_solve_chart(chart, ...)}
}
}
\usage{
cc_native_cubes(args)
cc_native_qmc(rows, noflevels)
cc_native_findmin(chart)
cc_native_solve_chart(chart, all.sol = FALSE, depth = 0L, size = 0L,
  max.comb = 0, first.min = FALSE)
}
\arguments{
  \item{args}{A named list. \code{tt} is a matrix of rows: levels from 0, or -1 for a dash, then 1 for a positive row and
    0 for a negative one. \code{data} is a matrix of the cases, with the outcome last, and \code{fs} says which
    conditions are fuzzy. \code{depth} is \code{c(pi.depth, sol.depth)}. \code{all.sol}, \code{row.dom},
    \code{first.min}, \code{pi.cons}, \code{sol.cons} and \code{sol.cov} are as in \link{ccubes-options}. Only \code{tt}
    is required, and other elements are ignored.}
  \item{rows}{The allowed rows, as an implicant matrix with 0 for a dash.}
  \item{noflevels}{The number of levels of each condition.}
  \item{chart}{A logical matrix: rows by prime implicants for \code{cc_native_findmin}, and prime implicants by rows for
    \code{cc_native_solve_chart}.}
  \item{all.sol, first.min}{All irredundant covers, or only one smallest, instead of all the smallest.}
  \item{depth, size, max.comb}{Accepted and not needed.}
}
\details{
An implicant matrix has a row for each term and a column for each condition: 0 if the condition is absent, else its level
plus 1. A model matrix has a column for each model, with positions of terms, padded with 0. Terms come in QCA's order.
}
\value{
\code{cc_native_cubes}: an unnamed list of the implicant matrix of all prime implicants, the logical chart of these by
the positive rows, the model matrix, and whether the list of models is partial. What is empty is \code{NULL}. With
\code{first.min}, or a partial list, the first two have only the terms that are in some model.

\code{cc_native_qmc}: the implicant matrix of all prime implicants.

\code{cc_native_findmin}: 1 for each prime implicant of one smallest cover, and 0 for the others.

\code{cc_native_solve_chart}: an unnamed list of the model matrix and whether it is partial.

A list is partial if there are more models than \code{getOption("ccubes.max.models")} or a limit cut the search. The
attribute \code{shortfall} then says why.
}
\examples{
tt <- rbind(c(A = 1, B = 1, C = 0, 1), c(0, 1, 0, 0), c(1, 0, 1, 0))
answer <- cc_native_cubes(list(tt = tt))
answer
cc_native_findmin(t(answer[[2]]))
cc_native_solve_chart(answer[[2]])
cc_native_qmc(rbind(c(A = 2, B = 1), c(2, 2)), noflevels = c(2, 2))
}
