\name{cc_qca_minimize}
\alias{cc_qca_minimize}
\title{QCA's minimize() on the ccubes engine}
\description{
Write this in place of \code{minimize} in a script for the QCA package. QCA's own R code runs, with its searches and its
slowest steps replaced for this call alone. It needs QCA 3.25, and stops on any other version.
}
\usage{cc_qca_minimize(...)}
\arguments{
  \item{...}{The arguments of \code{QCA::minimize}. \code{max.comb} and the choice of solver have no effect. Threads and
    limits are set with \code{options(ccubes.resources = )}; see \link{ccubes-options}.}
}
\details{
The search always runs to a proof, and the list of models is always whole. With \code{first.min}, the chart has only the
terms of the one model. Where the simplifying assumptions could take over 400 MB, \code{SA} is left out with a warning.

It stops, and names the function of this package that can go on, where
\itemize{
  \item there are more models than \code{getOption("ccubes.max.models")}, or a limit cuts the search;
  \item \code{QCA::truthTable} gave a row the wrong output;
  \item \code{dir.exp} is given with 20 or more conditions, without \code{SA}, or with dashes in the data;
  \item another \code{method} than the default is used with remainders and dashes.
}
}
\value{A \code{QCA_min} object, as from \code{QCA::minimize}.}
\seealso{\code{vignette("coming-from-qca", package = "ccubes")} for where the answers differ.}
\examples{
if (requireNamespace("QCA", quietly = TRUE)) {
  table <- QCA::truthTable(QCA::LF, "SURV", incl.cut = 0.8)
  print(cc_qca_minimize(table, include = "?", details = TRUE))
}
}
