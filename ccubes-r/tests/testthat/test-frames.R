formula_of <- function(...) cc_model(cc_parsimonious(...))$formula

levelled <- data.frame(M = c(0, 1, 2, 2), B = c(0, 0, 0, 1), Y = c(0, 1, 1, 1))

test_that("every kind of table gives the same answer", {
  tables <- list(levelled, as.matrix(levelled), as.list(levelled), transform(levelled, Y = Y == 1, M = as.character(M)))
  if (requireNamespace("tibble", quietly = TRUE)) tables <- c(tables, list(tibble::as_tibble(levelled)))
  for (data in tables) expect_identical(formula_of(data, outcome = "Y"), "M[1] + M[2] <-> Y[1]")
})

test_that("factors and labelled columns keep their labels", {
  labels <- c(low = 0, mid = 1, high = 2)
  for (column in list(factor(levelled$M, labels, names(labels)), structure(levelled$M, labels = labels))) {
    data <- list(M = column, B = levelled$B, Y = structure(levelled$Y, labels = c(no = 0, yes = 1)))
    solution <- cc_parsimonious(data, outcome = "Y")
    expect_identical(cc_model(solution)$terms, c("M[mid]", "M[high]"))
    expect_identical(predict(solution, data), levelled$Y)
  }
  expect_identical(formula_of(data, outcome = "Y", use.labels = FALSE), "M[1] + M[2] <-> Y[1]")
  attr(data$M, "na_values") <- 2
  expect_error(cc_truth_table(data, "Y"), "row 3 has no value in column \"M\"", class = "ccubes_data_error")
})

test_that("names stay as they are, in any encoding", {
  data <- stats::setNames(data.frame(c(1, 1, 0), c(1, 0, 1), c(1, 0, 0)), c("GDP-pc", "\u00c9duc", "OUT"))
  expect_identical(formula_of(data, outcome = "OUT"), "`GDP-pc`*\u00c9duc <-> OUT")
  names(data) <- iconv(names(data), "UTF-8", "latin1")
  expect_identical(cc_fit(formula_of(data, outcome = "OUT"), data)$inclS, 1)
  expect_error(cc_truth_table(stats::setNames(data, c("A", "A", "Y")), "Y"), "two columns", class = "ccubes_data_error")
})

test_that("conditions are listed as in QCA", {
  data <- noise(4, 12)
  for (conditions in list("V2:V4", "V2, V3, V4", c("V2", "V3", "V4"))) {
    expect_identical(cc_truth_table(data, "Y", conditions)$conditions, c("V2", "V3", "V4"))
  }
})

test_that("case names are never a condition, and missing values never vanish", {
  data <- cbind(town = c("a", "b", "NA", "d"), levelled, unused = NA)
  expect_error(cc_truth_table(data, "Y"), "`cases`", class = "ccubes_data_error")
  data$B[2] <- NA
  expect_error(cc_truth_table(data, "Y", "M:B", cases = "town"), "case \"b\".*`drop.missing`")
  table <- cc_truth_table(data, "Y", "M:B", cases = "town", drop.missing = TRUE)
  expect_identical(table$table$cases, c("a", "NA", "d"))
  expect_output(print(table), "Left out for missing values: case \"b\"")
})
