# Fits mclust's MclustSSC on the splits of a results folder, and writes predictions for
# `semisup report --add`. TABLES is a folder with NAME.csv for each data set.
# Usage: Rscript mclust.R RESULTS TABLES PREDICTIONS.csv
suppressPackageStartupMessages(library(mclust))
arguments <- commandArgs(trailingOnly = TRUE)
splits <- file.path(arguments[1], "splits")
cases <- read.csv(file.path(splits, "index.csv"))
tables <- sapply(unique(cases$data), simplify = FALSE, function(name) {
  read.csv(file.path(arguments[2], paste0(name, ".csv")), colClasses = c(label = "character"))
})
classes <- unique(unlist(lapply(tables, function(table) table$label)))

# One shared covariance, as in em. A fit to all the pixels of the digits takes about a minute, so a
# wide table is cut to its first principal components.
predict_split <- function(table, labeled) {
  numbers <- Filter(function(x) is.numeric(x) && sd(x) > 0, table)
  deviations <- sapply(numbers, sd)
  mixed_units <- max(deviations) > 30 * median(deviations)
  features <- prcomp(numbers, scale. = mixed_units, rank. = 15)$x
  known <- replace(table$label, -(labeled + 1), NA)
  fit <- MclustSSC(features, known, modelNames = "EEE", verbose = FALSE)
  shares <- matrix(NA, nrow(table), length(classes), dimnames = list(NULL, paste0("p_", classes)))
  predicted <- NA
  if (!is.null(fit)) {
    predicted <- as.character(fit$classification)
    shares[, paste0("p_", levels(fit$classification))] <- signif(fit$z, 6)
  }
  data.frame(row = seq_len(nrow(table)) - 1, predicted, shares, check.names = FALSE)
}

output <- file(arguments[3], "w")
for (case in seq_len(nrow(cases))) {
  lines <- readLines(file.path(splits, cases$labeled[case]))
  for (number in seq_along(lines)) {
    labeled <- scan(text = lines[number], quiet = TRUE)
    answers <- predict_split(tables[[cases$data[case]]], labeled)
    write.table(cbind(data = cases$data[case], budget = cases$budget[case], split = number - 1, answers),
                output, sep = ",", na = "", row.names = FALSE, col.names = case + number == 2)
  }
}
close(output)
