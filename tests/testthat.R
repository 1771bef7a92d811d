library(testthat)
library(cudar)

test_check("cudar")
