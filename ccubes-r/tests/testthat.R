library(testthat)
library(ccubes)

test_check("ccubes")
