# Writes expected_structures.csv: run it in this folder. EM starts from the labeled rows, as ours
# does. MclustSSC starts elsewhere, and for VVV stops at a lower maximum, -188.48.
library(mclust)
rows <- read.csv("input.csv", na.strings = "")
x <- as.matrix(rows[, 1:4])
known <- !is.na(rows$label)
given <- unmap(rows$label[known])
forms <- c(shared = "EEE", diagonal = "EEI", spherical = "EII", `per-class` = "VVV",
           `per-class-diagonal` = "VVI")
lines <- lapply(names(forms), function(form) {
  model <- forms[[form]]
  # The labeled rows alone are too few for a covariance of each class.
  z <- estep(x, "EEE", mstep(x[known, ], "EEE", given)$parameters)$z
  for (step in 1:2000) {
    z[known, ] <- given
    fit <- mstep(x, model, z)$parameters
    z <- estep(x, model, fit)$z
  }
  joint <- t(t(cdens(x, model, fit)) * fit$pro)
  joint[known, ] <- joint[known, ] * given
  loglik <- sum(log(rowSums(joint)))
  c(form, signif(c(loglik, nMclustParams(model, 4, 3), bic(model, loglik, nrow(x), 4, 3),
                   fit$mean, fit$variance$sigma), 12))
})
table <- do.call(rbind, lines)
colnames(table) <- c("covariance", "loglik", "df", "bic", paste0("mean", 1:12), paste0("sigma", 1:48))
write.csv(table, "expected_structures.csv", row.names = FALSE, quote = FALSE)
