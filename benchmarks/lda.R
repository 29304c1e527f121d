suppressMessages(library(topicmodels))
counts <- read.csv("counts.csv")
dtm <- slam::simple_triplet_matrix(counts$row, counts$column, counts$count)
k <- jsonlite::read_json("settings.json")$k
jsonlite::write_json(lapply(1:5, function(seed) {
  seconds <- system.time(fit <- LDA(dtm, k, control = list(seed = seed)))[["elapsed"]]
  list(seconds = seconds, topics = unname(topics(fit)))
}), "result.json", auto_unbox = TRUE)
