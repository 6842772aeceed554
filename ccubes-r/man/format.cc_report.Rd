\name{format.cc_report}
\alias{format.cc_report}
\title{QCA results as text, Markdown, LaTeX or HTML}
\description{
Every result of QCA is printed this way, and \code{print} takes the same arguments. Each also has \code{summary} and
\code{as.data.frame}.
}
\usage{\method{format}{cc_report}(x, style = "text", shown = most_shown, ...)}
\arguments{
  \item{x}{A result.}
  \item{style}{\code{"text"}, \code{"markdown"}, \code{"latex"} or \code{"html"}.}
  \item{shown}{The most models, expressions or terms to show; 20 by default.}
  \item{...}{Unused.}
}
\value{One string.}
\examples{
cases <- data.frame(A = c(1, 0, 0, 0, 0, 0, 0), B = c(1, 1, 1, 0, 0, 0, 1),
  C = c(0, 1, 0, 1, 0, 1, 0), D = c(0, 1, 0, 0, 1, 1, 1), Y = c(1, 1, 0, 0, 0, 0, 0))
print(cc_truth_table(cases, "Y"), style = "markdown")
}
