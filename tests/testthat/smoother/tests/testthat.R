library(testthat)
library(smoother)

test_check("smoother")
