\name{moving_mean}
\alias{moving_mean}
\alias{lagged}
\title{Smooth and lag a series}
\description{Both run on the current device of cudar.}
\usage{
moving_mean(x, before = 1, after = before, edge = "shrink")

lagged(x, by = 1)
}
\arguments{
  \item{x}{Numbers, on the host or a device.}
  \item{before, after}{The neighbours on each side.}
  \item{edge}{At the ends, \code{"shrink"} the window or count \code{"zeros"}.}
  \item{by}{The number of zeros to put in front.}
}
\value{A \code{cuda_array} as long as \code{x}.}
\examples{
if (!cudar::cuda_available()) cudar::cuda_set_device("emulator")
moving_mean(lagged(1:5))
}
