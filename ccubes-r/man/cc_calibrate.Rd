\name{cc_calibrate}
\alias{cc_calibrate}
\title{Calibrate raw numbers}
\description{Turns raw numbers into fuzzy scores by the direct method, or into crisp levels.}
\usage{
cc_calibrate(x, type = c("fuzzy", "crisp"), thresholds, logistic = NULL,
  idm = 0.95, below = 1, above = 1, ...)
}
\arguments{
  \item{x}{Numbers. A missing one stays missing.}
  \item{type}{The kind of set.}
  \item{thresholds}{Crisp: rising thresholds. Fuzzy: the anchors out, crossover and in, or six for a bell. They may have
    QCA's names, in a vector or as text: \code{"e=20, c=50, i=80"}.}
  \item{logistic}{An S-shaped curve or straight lines; by default the curve with three anchors and lines with six.}
  \item{idm}{The curve's score at the anchor of inclusion.}
  \item{below, above}{Powers that bend the lines below and above the crossover.}
  \item{...}{\code{valley = TRUE} turns a bell over.}
}
\value{A numeric vector.}
\examples{
cc_calibrate(c(10, 20, 50, 80, 90), thresholds = "e=20, c=50, i=80")
cc_calibrate(c(10, 20, 50, 80, 90), "crisp", c(30, 85))
}
