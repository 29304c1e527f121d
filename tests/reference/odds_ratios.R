# Makes odds_ratios.json. Run it from the course's folder.
visits <- read.csv("data/liver-visits.csv", na.strings = "", stringsAsFactors = TRUE)
terms <- c("age", "sex", "ascites", "large_liver", "edema", "bilirubin", "albumin", "platelets",
           "clotting_time", "stage")
fit <- glm(reformulate(terms, "died_in_2_years"), binomial, visits, epsilon = 1e-14)
wald <- exp(cbind(coef(fit), confint.default(fit)))[-1, ]

# The sandwich estimator, with Stata's correction for small samples.
x <- model.matrix(fit)
totals <- rowsum(x * (fit$y - fitted(fit)), visits[rownames(x), "patient"])
correction <- nrow(totals) / (nrow(totals) - 1) * (nrow(x) - 1) / (nrow(x) - ncol(x))
errors <- sqrt(diag(correction * vcov(fit) %*% crossprod(totals) %*% vcov(fit)))
clustered <- exp(coef(fit) + outer(errors, qnorm(c(0.5, 0.025, 0.975))))[-1, ]

case <- list(
  id = "liver-visits",
  call = paste0("exp(confint.default(glm(..., binomial))): Wald intervals [R ", getRversion(), "]"),
  input = list(terms = terms),
  output = list(rows = nrow(x), wald = wald, clustered = clustered)
)
jsonlite::write_json(list(case), "tests/reference/odds_ratios.json", auto_unbox = TRUE, digits = 10)
