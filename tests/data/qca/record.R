# Records what R's QCA answers for calibration and necessity on generated tables, in answers.jsonl beside this file.
# Run it from this folder: Rscript record.R
set.seed(20)

as_line <- function(...) jsonlite::toJSON(list(...), auto_unbox = TRUE, digits = NA, na = "null", dataframe = "rows")

calibration <- function(method, labels, extra = list()) {
  anchors <- sort(sample(seq(-20, 120, by = 2.5), length(labels)))
  raw <- c(anchors, round(runif(10, -40, 140), 1))
  spelled <- if (method == "crisp") anchors else paste0(labels, "=", anchors, collapse = ",")
  type <- if (method == "crisp") list(type = "crisp") else list(logistic = method == "logistic")
  scores <- do.call(QCA::calibrate, c(list(raw, thresholds = spelled), type, extra))
  items <- c(spelled, sprintf("%s=%s", names(extra), unlist(extra)))
  as_line(calibration = paste0(method, ":", paste(items, collapse = ",")), raw = raw, scores = as.numeric(scores))
}

column <- function(kind, cases) {
  switch(kind,
    fuzzy = sample(setdiff(0:100, 50), cases, replace = TRUE) / 100,
    crisp = sample(rep_len(0:1, cases)),
    multi = sample(rep_len(0:2, cases))
  )
}

necessity <- function(kinds) {
  cases <- sample(8:16, 1)
  table <- as.data.frame(lapply(kinds, column, cases = cases), col.names = c(LETTERS[seq_along(kinds[-1])], "Y"))
  cuts <- list(
    incl.cut = sample(c(0.713, 0.811, 0.907, 1), 1),
    cov.cut = sample(c(0, 0.413, 0.523), 1),
    ron.cut = sample(c(0, 0, 0.317), 1),
    depth = sample(2:(length(kinds) - 1), 1)
  )
  outcome <- sample(c("Y", "~Y"), 1)
  found <- tryCatch(do.call(QCA::superSubset, c(list(table, outcome), cuts))$incl.cov, error = function(error) {
    # QCA reports an empty list as an error, at times one without text.
    stopifnot(grepl("^\\s*$|no combinations", conditionMessage(error)))
    data.frame()
  })
  csv <- paste(capture.output(write.csv(table, row.names = FALSE, quote = FALSE)), collapse = "\n")
  names(cuts) <- sub(".", "_", names(cuts), fixed = TRUE)
  as_line(csv = csv, outcome = outcome, options = cuts, necessary = found)
}

ramps <- list(c("e", "c", "i"), c("i", "c", "e"))
bells <- list(c("e1", "c1", "i1", "i2", "c2", "e2"), c("i1", "c1", "e1", "e2", "c2", "i2"))
kinds <- list(rep("fuzzy", 5), rep("fuzzy", 6), rep("crisp", 6), c("multi", "crisp", "multi", "crisp", "crisp"))
lines <- c(
  lapply(1:4, function(count) calibration("crisp", seq_len(count))),
  lapply(rep(ramps, 2), calibration, method = "logistic"),
  lapply(ramps, calibration, method = "logistic", extra = list(idm = 0.99)),
  lapply(rep(c(ramps, bells), 2), calibration, method = "linear"),
  lapply(c(ramps, bells), calibration, method = "linear", extra = list(below = 2, above = 0.5)),
  lapply(rep(kinds, 12), necessity)
)
writeLines(unlist(lines), "answers.jsonl")
