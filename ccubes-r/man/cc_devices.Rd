\name{cc_devices}
\alias{cc_devices}
\title{OpenCL devices}
\description{Lists the devices that searches can run on, GPUs first. None is needed.}
\usage{cc_devices()}
\value{A data frame, with \code{memory} in bytes. If it has no row, a message says why.}
\seealso{\code{backend} and \code{device} in \link{ccubes-options}.}
\examples{
cc_devices()
}
