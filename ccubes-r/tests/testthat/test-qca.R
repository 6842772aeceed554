test_that("calibration takes QCA's spellings", {
  raw <- c(10, 20, 50, 80, 90, NA)
  falling <- c(0.9807, 0.95, 0.5, 0.05, 0.0193, NA)
  for (thresholds in list(c(80, 50, 20), "e=80, c=50, i=20", c(i = 20, e = 80, c = 50))) {
    expect_identical(round(cc_calibrate(raw, thresholds = thresholds), 4), falling)
  }
  expect_identical(cc_calibrate(c(a = 35), thresholds = c(20, 50, 80), logistic = FALSE), c(a = 0.25))
  expect_identical(cc_calibrate(raw, "crisp", c(20, 85)), c(0, 1, 1, 1, 2, NA))
  expect_error(cc_calibrate(raw, thresholds = c(1, 1, 2)), "out of order", class = "ccubes_option_error")
  expect_error(cc_calibrate(letters, thresholds = 1:3), class = "ccubes_data_error")
})

test_that("an analysis runs from raw numbers to predictions", {
  solution <- cc_part(cc_intermediate(cycling_table(), cycling_expectations), "parsimonious")
  expect_identical(cc_model(solution)$formula, "lanes*~hills + density*students*parking -> cycling")
  towns <- cc_read_csv(example_file("cycling.csv"))
  sets <- Map(function(raw, anchors) cc_calibrate(raw, thresholds = anchors), towns, cycling_anchors)
  expected <- with(sets, pmax(pmin(lanes, 1 - hills), pmin(density, students, parking)))
  expect_equal(predict(solution), stats::setNames(expected, rownames(towns)))
  expect_equal(predict(solution, towns[3:1, ]), predict(solution)[3:1])
  expect_equal(cc_model(solution)$inclS, sum(pmin(expected, sets$cycling)) / sum(expected))
  expect_equal(cc_fit(cc_model(solution)$formula, sets)$covS, cc_model(solution)$covS)
  expect_match(format(solution, "latex"), "\\begin{tabular}", fixed = TRUE)
})

test_that("expectations are read by name, by position and as a named vector", {
  data <- data.frame(A = 1:0, B = 1, C = 0, Y = 1:0)
  for (expected in list("A, B, C", c(1, 1, 1), c(C = 1, B = 1, A = "-"))) {
    expect_identical(cc_model(cc_intermediate(data, expected, outcome = "Y"))$terms, "A*B")
  }
  expect_identical(cc_model(cc_parsimonious(data, outcome = "Y", exclude = "A*~B"))$terms, "A*B")
  expect_error(cc_conservative(data, outcome = "Y", pi.cons = 0.8), "`pi.cons` does nothing")
  expect_error(cc_conservative(data, outcome = "Y", include = "?"), "cc_parsimonious")
})

test_that("fit and necessity follow their definitions", {
  data <- data.frame(A = c(0.9, 0.7, 0.2), Y = c(0.8, 0.3, 0.1))
  expect_equal(unlist(cc_fit("A", data, "~Y")[c("inclS", "PRI")]), c(inclS = 11 / 18, PRI = 5 / 12))
  expect_equal(cc_fit("A <- Y", data)$covN, 2 / 3)
  expect_identical(as.data.frame(cc_necessity(data, "Y"))[[1]], "A")
  expect_identical(cc_necessity(cc_truth_table(data, "Y"))$table, cc_necessity(data, "Y")$table)
})

test_that("each setting of a sweep is the analysis under that setting", {
  towns <- example_file("cycling.csv")
  sweep <- cc_sweep(towns, "cycling", axes = list(incl.cut = c(0.7, 0.95), n.cut = 1:2), calibrate = cycling_anchors)
  for (at in 1:4) {
    cuts <- as.list(sweep$table[at, c("incl.cut", "n.cut")])
    alone <- do.call(cc_parsimonious, c(list(towns, outcome = "cycling", calibrate = cycling_anchors), cuts))
    expect_equal(sweep$table$inclS[at], cc_model(alone)$inclS)
  }
})

test_that("many models are ranked without being listed", {
  solution <- cc_parsimonious(noise(8, 30), outcome = "Y")
  models <- as.data.frame(solution, by = "model")
  expect_identical(cc_rank(solution, "literals", 2)$table$model, models$model[order(models$literals)[1:2]])
  expect_identical(cc_model(solution, nrow(models))$terms, strsplit(models$formula[nrow(models)], " + ", TRUE)[[1]])
})
