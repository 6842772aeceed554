# QCA's table for a case, and the arguments of minimize().
qca_arguments <- function(case) {
  parts <- case_parts(case)
  options <- parts$solution
  conditions <- parts$table$conditions
  if (length(conditions) > 6 && length(options$dir.exp) > 0) {
    # QCA takes minutes to parse many names, but not one entry for each condition.
    named <- match(conditions, gsub("^~|\\[.*", "", options$dir.exp))
    levels <- ifelse(grepl("[", options$dir.exp, fixed = TRUE), gsub(".*\\[|\\]", "", options$dir.exp),
      1 - startsWith(options$dir.exp, "~")
    )
    options$dir.exp <- ifelse(is.na(named), "-", levels[named])
  }
  options <- lapply(options, function(value) if (is.character(value)) paste(value, collapse = ",") else value)
  c(list(suppressWarnings(do.call(QCA::truthTable, c(list(parts$data), parts$table)))), options)
}

attempt <- function(minimize, arguments) {
  result <- tryCatch(do.call(minimize, arguments), error = identity)
  if (inherits(result, "QCA_min")) {
    result$call <- NULL
    # Where a pair has no easy counterfactual, QCA forgets the names of the conditions.
    for (pair in names(result$i.sol)) if (nrow(result$i.sol[[pair]]$EC) == 0) names(result$i.sol[[pair]]$EC) <- NULL
  }
  result
}

expect_true_answer <- function(result, case) {
  if (isTRUE(case$any_one_model)) {
    expect_true(unordered(result$solution) %in% unordered(model_terms(case$models)), info = case$id)
  } else {
    expect_identical(unordered(result$solution), unordered(model_terms(case$models)), info = case$id)
  }
  for (pair in case$intermediate) {
    expect_identical(unordered(result$i.sol[[pair$name]]$solution), unordered(model_terms(pair$models)), info = case$id)
  }
}

test_that("the worked cases give the objects that QCA gives, except where QCA is wrong", {
  skip_if_not_installed("QCA")
  for (case in read_cases("cases.jsonl")) {
    arguments <- qca_arguments(case)
    ours <- attempt(cc_qca_minimize, arguments)
    if (case$id == "LF-two-cuts-n.cut2") {
      expect_s3_class(ours, "ccubes_qca_error")
    } else if (!is.null(case$qca_differs) || isTRUE(case$any_one_model)) {
      expect_true_answer(ours, case)
    } else if (!is.null(case$error)) {
      expect_identical(conditionMessage(ours), conditionMessage(attempt(QCA::minimize, arguments)), info = case$id)
    } else {
      expect_identical(all.equal(ours, attempt(QCA::minimize, arguments), tolerance = 1e-9), TRUE, info = case$id)
    }
  }
})

test_that("each of QCA's faults is mended, or stops the run with the name of our own function", {
  skip_if_not_installed("QCA")
  stopped <- c("n.cut-shifts-C-rows", "two-cuts-tie", "exclude-observed-8-conditions", "20-conditions-no-intermediate")
  refused <- c("26-conditions-refused", "unobserved-level-refused")
  cases <- read_cases("traps.jsonl")
  for (case in cases[!names(cases) %in% c(stopped, refused)]) {
    expect_true_answer(do.call(cc_qca_minimize, qca_arguments(case)), case)
  }
  for (case in cases[stopped]) {
    expect_error(do.call(cc_qca_minimize, qca_arguments(case)), "use cc_", class = "ccubes_qca_error")
  }
})

test_that("unquoted names, labels, letters and several outcomes work as in QCA", {
  skip_if_not_installed("QCA")
  calls <- expression(
    minimize(QCA::LF, outcome = SURV, incl.cut = 0.8, include = "?", dir.exp = c(DEV, URB, LIT), details = TRUE),
    minimize(QCA::LF, outcome = "~SURV", incl.cut = 0.8, use.letters = TRUE, show.cases = TRUE),
    minimize(QCA::truthTable(QCA::LM, "SURV"), include = "?", use.labels = TRUE, details = TRUE),
    minimize(QCA::truthTable(QCA::LC, "SURV"), include = "?", method = "QMC"),
    minimize(QCA::truthTable(QCA::LC, "SURV"), include = "?", dir.exp = c(1, 1, 1, 1, 1)),
    minimize(QCA::CVF, outcome = "PROTEST", incl.cut = 0.8, neg.out = TRUE, include = "?", details = TRUE),
    minimize(QCA::LC, outcome = "SURV, STB", include = "?")
  )
  for (call in calls) {
    theirs <- eval(call, asNamespace("QCA"))
    ours <- eval(call, list(minimize = cc_qca_minimize))
    expect_equal(ours, theirs, tolerance = 1e-9, info = deparse1(call))
    expect_identical(capture.output(print(ours)), capture.output(print(theirs)))
  }
  expect_identical(environment(QCA::minimize), asNamespace("QCA"))
})

test_that("a list of models is whole, or there is none", {
  skip_if_not_installed("QCA")
  table <- QCA::truthTable(QCA::CVF, "PROTEST", incl.cut = 0.8)
  old <- options(ccubes.max.models = 3)
  on.exit(options(old))
  expect_error(cc_qca_minimize(table, include = "?"), "there are 4 models", class = "ccubes_limit_error")
  options(ccubes.max.models = 4)
  expect_length(cc_qca_minimize(table, include = "?")$solution, 4)
  expect_error(cc_qca_minimize(table, include = "?", dir.exp = "DEMOC", SA = FALSE), "cc_intermediate")
  expect_warning(cc_qca_minimize(table, pi.cons = 0.9), "ignores pi.cons")
})

test_that("simplifying assumptions that would fill the memory are left out, with a warning", {
  skip_if_not_installed("QCA")
  table <- QCA::truthTable(utils::read.csv(shared("bench", "planted_k18_n030.csv"))[-1], "Y")
  expect_warning(result <- cc_qca_minimize(table, include = "?"), "left out", class = "ccubes_warning")
  expect_length(result$solution, cc_parsimonious(table)$model.count)
  expect_null(result$SA)
  expect_error(cc_qca_minimize(table, include = "?", dir.exp = names(table$tt)[1]), class = "ccubes_limit_error")
})

test_that("other internals are refused", {
  expect_error(new_shim(emptyenv(), "3.25.1"), "does not recognise those of QCA 3.25.1", class = "ccubes_qca_error")
  skip_if_not_installed("QCA")
  expect_error(new_shim(asNamespace("QCA"), "3.250"), "QCA 3.250", class = "ccubes_qca_error")
})

test_that("our own functions take QCA's truth tables, follow edits and mend faults", {
  skip_if_not_installed("QCA")
  table <- QCA::truthTable(QCA::LF, "SURV", incl.cut = 0.8)
  expect_equal(cc_truth_table(table)$table, cc_truth_table(QCA::LF, "SURV", incl.cut = 0.8)$table)
  expect_identical(format(cc_truth_table(QCA::truthTable(QCA::LM, "SURV"))), format(cc_truth_table(QCA::LM, "SURV")))
  table$tt[c("24", "30"), "OUT"] <- c("1", "0")
  expect_identical(cc_model(cc_parsimonious(table))$terms, QCA::minimize(table, include = "?")$solution[[1]])
  faulty <- QCA::truthTable(QCA::LF, "SURV", incl.cut = c(0.8, 0.4), n.cut = 2)
  expect_warning(mended <- cc_truth_table(faulty), "wrong output", class = "ccubes_warning")
  expect_equal(mended$table, cc_truth_table(QCA::LF, "SURV", incl.cut = c(0.8, 0.4), n.cut = 2)$table)
})
