test_that("strings, minterms, matrices and frames give the same cover", {
  on <- rbind(c(0, 0, 1), c(0, 1, 1))
  covers <- list(
    cc_minimize(c("001", "011")), cc_minimize(c(1, 3), inputs = 3), cc_minimize(on), cc_minimize(on == 1),
    cc_minimize(factor("0-1"), time.limit = Inf), cc_minimize(rbind(c(0, NA, 1))),
    cc_minimize(cc_equations("Y = ~A*~B*C + ~A*B*C + 0*A*B"))
  )
  for (cover in covers) expect_identical(cover$terms, "~A*C")
  expect_identical(cc_minimize(2, dont.care = c(0, 3, 6, 7), inputs = 3)$formula, "B")
  expect_identical(cc_minimize(c("100", "110"), names = c("r", "q", "p"))$formula, "r*~p")
  cover <- cc_minimize(c("101111", "011111"), c("000111", "001011", "001101", "001110"))
  expect_identical(cover[c("status", "lower.bound")], list(status = "optimal", lower.bound = 1))
  expect_output(print(cover), "Y = C*D*E*F\n1 term, 4 literals: optimal", fixed = TRUE)
})

test_that("a cover predicts its cases, under their labels", {
  plots <- cc_read_csv(example_file("tomatoes.csv"))
  cover <- cc_minimize(plots, outcome = "harvest=good")
  expect_identical(predict(cover, rev(plots)), plots$harvest == "good")
  expect_identical(cover$formula, cc_minimize(example_file("tomatoes.csv"), outcome = "harvest=good")$formula)
  expect_identical(predict(cc_minimize("10"), c("10", "11", "1-")), c(TRUE, FALSE, NA))
  expect_identical(predict(cc_minimize("10"), 0:3), c(FALSE, FALSE, TRUE, FALSE))
})

test_that("PLA files and equations are read, written and verified", {
  table <- cc_read_pla(example_file("seven-segment.pla"))
  cover <- cc_minimize(table)
  expect_identical(cc_minimize(example_file("seven-segment.pla")), cover)
  file <- tempfile(fileext = ".pla")
  cc_write_pla(cover, file)
  expect_true(cc_verify(table, readLines(file)))
  expect_true(cc_verify(table, cover))
  expect_identical(unlist(predict(cover, "0001"), use.names = FALSE), c(FALSE, TRUE, TRUE, rep(FALSE, 4)))
  expect_match(attr(cc_verify(cc_table(c("11", "10")), "A*B"), "fault"), "A*~B is ON", fixed = TRUE)
  expect_identical(cc_minimize(c("01", "10"), outputs = c("110", "100"))$size, 2)
  expect_error(cc_write_pla(cover, file.path(file, "below")), class = "ccubes_io_error")
})

test_that("a product of sums says that its terms describe the complement", {
  table <- cc_equations("Y = (A + B)*(C + D)")
  cover <- cc_minimize(table, product.of.sums = TRUE)
  expect_identical(cover[c("formula", "complement")], list(formula = "(A + B)*(C + D)", complement = TRUE))
  expect_identical(predict(cover, 0:15), predict(cc_minimize(table), 0:15))
  expect_true(cc_verify(table, cover))
  expect_output(print(cc_models(table, product.of.sums = TRUE)), "M1: Y = (A + B)*(C + D)", fixed = TRUE)
})

test_that("models are counted, and built on demand", {
  expect_identical(cc_models(c(0:2, 5:7), inputs = 3, kind = "irredundant")$model.count, 5)
  models <- cc_models(1:62, inputs = 6)
  expect_identical(c(models$model.count, models$size), c(120, 6))
  expect_identical(as.data.frame(models, which = c(120, 3))$model, rep(c(120, 3), each = 6))
  expect_identical(predict(models, 0:63, which = 77), 0:63 %in% 1:62)
  expect_error(as.data.frame(models, which = 121), "from 1 to 120", class = "ccubes_option_error")
})

test_that("primes are counted, paged and ranked", {
  table <- cc_table(noise(12, 40), outcome = "Y")
  primes <- cc_primes(table)
  all <- as.data.frame(primes)
  expect_equal(as.vector(table(factor(all$literals, seq_along(primes$by.length) - 1))), primes$by.length)
  expect_identical(as.data.frame(primes, which = c(90, 2))$term, all$term[c(90, 2)])
  expect_identical(as.data.frame(cc_primes(table, best = 3))$term, all$term[order(-all$weight)[1:3]])
  expect_equal(cc_primes(table, max.literals = 3)$count, sum(all$literals <= 3))
  many <- cc_primes(noise(40, 60), outcome = "Y")
  expect_lt(object.size(many), 2e4)
  expect_error(as.data.frame(many), "choose some", class = "ccubes_limit_error")
  expect_equal(as.data.frame(many, which = many$count)$literals, length(many$by.length) - 1)
})

test_that("an OpenCL device counts what the CPU counts", {
  devices <- suppressMessages(cc_devices())
  expect_named(devices, c("index", "name", "platform", "kind", "compute.units", "memory"))
  count <- function(...) cc_primes(noise(12, 40), outcome = "Y", ...)[c("count", "backend")]
  if (nrow(devices) == 0) {
    expect_error(count(backend = "opencl"), class = "ccubes_device_error")
  } else {
    expect_identical(count(backend = "opencl"), list(count = count()$count, backend = "opencl"))
  }
})
