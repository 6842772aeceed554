\name{as.data.frame.cc_cover}
\alias{as.data.frame.cc_cover}
\alias{as.data.frame.cc_models}
\alias{as.data.frame.cc_primes}
\alias{predict.cc_cover}
\alias{plot.cc_cover}
\title{Terms, predictions and pictures of covers, models and primes}
\description{These methods, \code{print} and \code{summary} serve covers, models and primes alike.}
\usage{
\method{as.data.frame}{cc_cover}(x, ...)
\method{as.data.frame}{cc_models}(x, ..., which = NULL)
\method{as.data.frame}{cc_primes}(x, ..., which = NULL)
\method{predict}{cc_cover}(object, newdata, which = NULL, ...)
\method{plot}{cc_cover}(x, which = NULL, main = NULL, ...)
}
\arguments{
  \item{x, object}{A result of \code{\link{cc_minimize}}, \code{\link{cc_models}} or \code{\link{cc_primes}}.}
  \item{which}{Positions of models or primes. By default all are taken, if they are at most 100,000; a prediction or a
    picture takes one model, by default the first.}
  \item{newdata}{Cases with named columns, or rows as \code{\link{cc_table}} takes them.}
  \item{main}{A title.}
  \item{...}{For primes, \code{predict} takes the options of a search. Otherwise unused.}
}
\value{
The data frame has a row for each term: its notation, literals and outputs, and its level of each input.
\code{predict} gives a logical vector, or a data frame for several outputs, with \code{NA} where a missing value leaves
the answer open.
}
\examples{
cover <- cc_minimize(c("101", "111", "010"))
as.data.frame(cover)
predict(cover, data.frame(A = 1, B = NA, C = 1))
plot(cover)
as.data.frame(cc_models(1:62, inputs = 6), which = 120)
}
