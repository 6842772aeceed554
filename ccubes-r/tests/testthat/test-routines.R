test_that("the four routines answer recorded calls as QCA's did", {
  calls <- lapply(readLines(test_path("recorded-calls.txt")), function(line) eval(str2lang(line), baseenv()))
  ours <- list(
    C_Cubes = cc_native_cubes, C_QMC = cc_native_qmc, C_solveChart = cc_native_solve_chart,
    C_findminLpSolveInternal = cc_native_findmin
  )
  expect_setequal(pluck(calls, "name"), names(ours))
  for (call in calls) {
    answer <- do.call(ours[[call$name]], call$given)
    if (call$name == "C_findminLpSolveInternal") {
      # Which of the smallest covers is taken is not defined.
      expect_identical(sort(answer), sort(round(call$answer)))
      expect_true(all(call$given[[1]] %*% answer > 0))
    } else {
      expect_identical(answer, call$answer)
    }
  }
})

test_that("a partial list of models is marked", {
  ring <- outer(0:4, 0:4, function(prime, row) (row - prime) %% 5 < 2)
  expect_identical(dim(cc_native_solve_chart(ring)[[1]]), c(3L, 5L))
  expect_identical(dim(cc_native_solve_chart(ring, first.min = TRUE)[[1]]), c(3L, 1L))
  old <- options(ccubes.max.models = 2)
  on.exit(options(old))
  expect_true(cc_native_solve_chart(ring)[[2]])
})

test_that("no term names a dash", {
  tt <- rbind(c(A = 1, B = -1, 1), c(0, 1, 1), c(0, 0, 0))
  expect_identical(cc_native_cubes(list(tt = tt))[[1]], cbind(A = c(2L, 0L), B = c(0L, 2L)))
})

test_that("bad arguments are refused", {
  expect_error(cc_native_findmin(matrix(c(TRUE, FALSE))), class = "ccubes_no_cover_error")
  expect_error(cc_native_findmin(matrix(NA)), class = "ccubes_data_error")
  expect_error(cc_native_qmc(matrix(3), 2), "none of the 2 levels", class = "ccubes_data_error")
  expect_error(cc_native_qmc(matrix(1), c(2, 2)), class = "ccubes_data_error")
  expect_error(cc_native_cubes(list()), "`tt`", class = "ccubes_data_error")
})
