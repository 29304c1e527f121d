suppressMessages({library(caret); library(cluster)})
jobs <- jsonlite::read_json("jobs.json", simplifyVector = TRUE, simplifyDataFrame = FALSE, simplifyMatrix = FALSE)

timed <- function(job) {
  data <- read.csv(paste0(job$table, ".csv"), stringsAsFactors = TRUE)
  if (job$method == "gap") {
    work <- function() maxSE_of(clusGap(data, kmeans, 10, B = job$references, nstart = 20, verbose = FALSE))
  } else {
    control <- trainControl("boot", index = setNames(job$index, seq_along(job$index)))
    grid <- if (length(job$grid)) expand.grid(job$grid)
    steps <- if (length(job$preprocess)) job$preprocess
    arguments <- list(as.formula(job$formula), data = quote(data), method = job$method, preProcess = steps,
                      tuneGrid = grid, trControl = control)
    work <- function() {
      results <- do.call(train, c(arguments, job$extra))$results
      if (is.null(results$RMSE)) max(results$Accuracy) else min(results$RMSE)
    }
  }
  # The first run loads packages, and is counted only if it is too slow to repeat.
  for (run in 1:2) {
    seconds <- system.time(score <- suppressWarnings(work()))[["elapsed"]]
    if (seconds > 10) break
  }
  list(seconds = seconds, score = score)
}
maxSE_of <- function(gap) maxSE(gap$Tab[, "gap"], gap$Tab[, "SE.sim"])

jsonlite::write_json(lapply(jobs, timed), "result.json", auto_unbox = TRUE)
