\name{cc_minimize}
\alias{cc_minimize}
\alias{cc_models}
\alias{cc_primes}
\title{Smallest covers and prime implicants}
\description{
\code{cc_minimize} finds one smallest cover, \code{cc_models} all of them, and \code{cc_primes} the prime implicants.
Models and primes are counted exactly and built only when asked for, so that a list of millions takes little memory.
}
\usage{
cc_minimize(on, off = NULL, dont.care = NULL, ...)
cc_models(on, off = NULL, dont.care = NULL, kind = "minimum", ...)
cc_primes(on, off = NULL, dont.care = NULL, best = NULL, ...)
}
\arguments{
  \item{on, off, dont.care}{A table alone, or what \code{\link{cc_table}} takes.}
  \item{kind}{\code{"minimum"}, or \code{"irredundant"} for all covers from which no term can be dropped.}
  \item{best}{Find only this many primes, those whose ON rows weigh most.}
  \item{...}{Other arguments of \code{\link{cc_table}}, and \link{ccubes-options}.}
}
\value{
A \code{cc_cover} has its \code{terms}, a \code{formula} and a \code{complement} flag for each output, \code{size},
\code{literals}, \code{status}, \code{lower.bound}, \code{stopped} and \code{backend}. Where \code{complement} is
\code{TRUE}, the terms cover the points at which the output is 0.

\code{cc_models} has \code{model.count}, \code{complete}, \code{size}, \code{status}, \code{lower.bound}, the
\code{essential} terms that all models share, and the \code{table} of terms with their \code{shares} of the models.

\code{cc_primes} has \code{count}, \code{complete}, and without \code{best} the counts \code{by.length}, from 0 literals.
}
\seealso{\link{as.data.frame.cc_cover} for terms and predictions, \code{\link{cc_write_pla}} for files.}
\examples{
cc_minimize(c(1, 3, 9), dont.care = c(5, 7, 8, 12), inputs = 4)
cc_models(c(0, 1, 2, 5, 6, 7), inputs = 3)
tomatoes <- system.file("extdata", "tomatoes.csv", package = "ccubes")
cc_primes(tomatoes, outcome = "harvest=good", best = 3)
}
