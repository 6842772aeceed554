expect_figures <- function(ours, theirs) expect_equal(as.numeric(ours), as.numeric(theirs), tolerance = 1e-8)

expect_models <- function(solution, expected) {
  terms <- as.data.frame(solution)
  wholes <- as.data.frame(solution, by = "model")
  expect_true(solution$complete && solution$status == "optimal")
  expect_identical(unname(split(terms$term, factor(terms$model, wholes$model))), model_terms(expected$models))
  expect_identical(solution$essential, as.character(expected$essential))
  figures <- sapply(c("incl", "PRI", "covS"), pluck, records = expected$models)
  expect_figures(unlist(wholes[c("inclS", "PRI", "covS")]), figures)
  expect_figures(terms$covU, unlist(lapply(expected$models, `[[`, "covU")))
  expect_identical(cc_prime_chart(solution)$terms, pluck(expected$pis, "term"))
}

expect_case <- function(case) {
  parts <- case_parts(case)
  table <- do.call(cc_truth_table, c(list(parts$data), parts$table))
  rows <- as.data.frame(table)
  outputs <- rows[length(table$conditions) + 2:5]
  expect_identical(outputs[[1]], pluck(case$rows, "OUT"))
  expect_figures(c(rows[[1]], unlist(outputs[-1])), sapply(c("row", "n", "incl", "PRI"), pluck, records = case$rows))
  options <- parts$solution[names(parts$solution) != "max.comb"]
  if (!"?" %in% options$include) {
    solution <- do.call(cc_conservative, c(list(table), options))
  } else if (is.null(options$dir.exp)) {
    solution <- do.call(cc_parsimonious, c(list(table), options))
  } else {
    whole <- do.call(cc_intermediate, c(list(table), options))
    solution <- cc_part(whole, "parsimonious")
    expect_identical(whole$pairs$pair, pluck(case$intermediate, "name"))
    for (pair in case$intermediate) {
      expect_models(cc_part(whole, pair$name), pair)
      if (!is.null(pair$EC)) expect_figures(cc_counterfactuals(whole, "easy", pair$name)$table$row, pair$EC)
    }
  }
  if (!is.null(case$error)) {
    expect_identical(solution$reason, case$error)
  } else if (isTRUE(options$first.min)) {
    expect_true(list(cc_model(solution)$terms) %in% model_terms(case$models))
  } else {
    expect_models(solution, case)
    if (!is.null(case$models[[1]]$n_SA)) expect_equal(cc_counterfactuals(solution)$count, case$models[[1]]$n_SA)
  }
}

for (file in c("cases.jsonl", "traps.jsonl")) {
  test_that(paste("our own functions give the answers in", file), {
    cases <- read_cases(file)
    expect_gt(length(cases), 20)
    for (case in cases) {
      test_that(case$id, {
        expect_case(case)
      })
    }
  })
}
