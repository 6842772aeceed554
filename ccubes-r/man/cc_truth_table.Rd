\name{cc_truth_table}
\alias{cc_truth_table}
\title{Truth tables for QCA}
\description{
Sorts crisp, multi-value or fuzzy cases into rows and gives each row its output. Remainders are never listed, so any
number of conditions will do.
}
\usage{
cc_truth_table(data, outcome = "", conditions = NULL, incl.cut = 1,
  n.cut = 1, pri.cut = 0, exclude = NULL, ...)
}
\arguments{
  \item{data}{A data frame, a matrix, a named list or the path of a CSV file. Or, alone, a truth table of the QCA
    package: outputs that were edited in it are followed, and those that QCA coded wrongly are mended with a warning.}
  \item{outcome}{\code{"Y"}, its negation \code{"~Y"}, or levels as in \code{"Y[1,2]"}.}
  \item{conditions}{Names, one text with commas, or a range such as \code{"A:D"}; by default all other columns.}
  \item{incl.cut}{The least consistency of a positive row. Rows that reach only a second cut are contradictions.}
  \item{n.cut}{Rows with fewer cases are remainders.}
  \item{pri.cut}{The least PRI of a positive row.}
  \item{exclude}{Row numbers, and expressions whose remainders, to make negative.}
  \item{...}{The options for cases in \link{ccubes-options}, such as \code{calibrate} and \code{drop.missing}.}
}
\value{A \code{cc_truth_table} with \code{outcome}, \code{conditions}, the \code{table} of rows, the \code{unplaced}
cases that score exactly 0.5, and the \code{dropped} ones.}
\seealso{\code{\link{cc_parsimonious}}, \code{\link{format.cc_report}}}
\examples{
towns <- system.file("extdata", "cycling.csv", package = "ccubes")
anchors <- list(lanes = c(10, 25, 40), hills = c(1, 4, 7), cycling = c(4, 12, 20))
cc_truth_table(towns, "cycling", "lanes, hills", incl.cut = 0.85, calibrate = anchors)
}
