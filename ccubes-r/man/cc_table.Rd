\name{cc_table}
\alias{cc_table}
\alias{cc_read_pla}
\alias{cc_equations}
\alias{cc_read_csv}
\title{Tables of logic functions}
\description{
Builds a function to minimize from rows, from cases, from a PLA file or from equations. \code{cc_read_csv} reads cases,
with any of the usual separators and decimal marks.
}
\usage{
cc_table(on = NULL, off = NULL, dont.care = NULL, outcome = NULL,
  conditions = NULL, outputs = NULL, cases = NULL, use.labels = NA, ...)
cc_read_pla(file, conflict = "error")
cc_equations(text)
cc_read_csv(file, cases = NULL)
}
\arguments{
  \item{on, off, dont.care}{Rows: strings such as \code{"10-"}, minterm numbers with the first input as the top bit, or
    a matrix of levels in which \code{NA} is a dash. Without \code{off}, the points not listed are OFF; with it they are
    don't-cares. Alone, \code{on} may be the path of a PLA file. With an \code{outcome}, \code{on} holds cases: a data frame, a matrix, a named list or the path of a CSV
    file.}
  \item{outcome}{A column of 0 and 1, or \code{"column=value"}.}
  \item{conditions}{The input columns; by default all others.}
  \item{outputs}{For several outputs: a string or a matrix row of 1, 0 or dashes for each row of \code{on}.}
  \item{cases}{The column that names the cases. In a file, a first column of distinct texts does by default.}
  \item{use.labels, conflict, ...}{See \link{ccubes-options}.}
  \item{file}{A path.}
  \item{text}{Equations such as \code{"Y = A*~B + C"}, one in each line or element.}
}
\value{A \code{cc_table} with \code{inputs}, \code{outputs}, the number of distinct \code{on.rows} and the
\code{dropped} cases. \code{cc_read_csv} returns a data frame.}
\examples{
cc_table(c("01", "10"), outputs = c("110", "100"))
cc_read_pla(system.file("extdata", "seven-segment.pla", package = "ccubes"))
plots <- cc_read_csv(system.file("extdata", "tomatoes.csv", package = "ccubes"))
cc_table(plots, outcome = "harvest=good")
cc_minimize(cc_equations("Y = A*B + A*~B*C"))
}
