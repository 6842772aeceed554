\name{cc_write_pla}
\alias{cc_write_pla}
\alias{cc_write_equations}
\alias{cc_verify}
\title{Write and check covers}
\description{Writes terms as a PLA file or as equations, or checks any cover against a table.}
\usage{
cc_write_pla(x, file = "", which = NULL)
cc_write_equations(x, file = "", which = NULL)
cc_verify(table, cover, which = NULL)
}
\arguments{
  \item{x}{A cover, models or primes.}
  \item{file}{A path or a connection; \code{""} for the console, \code{NULL} for the text alone.}
  \item{which}{The position of one model, or those of some primes.}
  \item{table}{A \code{\link{cc_table}}.}
  \item{cover}{As \code{x}, or the lines of a PLA file, a formula or equations.}
}
\value{The text. \code{cc_verify} gives \code{TRUE}, or \code{FALSE} with an attribute \code{fault} that names a point.}
\examples{
table <- cc_table(c("101", "111", "010"))
cc_write_pla(cc_minimize(table))
cc_write_equations(cc_minimize(table))
cc_verify(table, "A*C")
}
