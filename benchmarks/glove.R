suppressMessages(library(text2vec))
lgr::get_logger("text2vec")$set_threshold("warn"); lgr::get_logger("rsparse")$set_threshold("warn")
settings <- jsonlite::read_json("settings.json")
tokens <- strsplit(read.csv("texts.csv", encoding = "UTF-8")$text, " ", fixed = TRUE)

counting <- system.time({
  words <- itoken(tokens, progressbar = FALSE)
  vocabulary <- prune_vocabulary(create_vocabulary(words), term_count_min = 5)
  tcm <- create_tcm(words, vocab_vectorizer(vocabulary), skip_grams_window = 5)
})[["elapsed"]]

set.seed(0)
model <- GlobalVectors$new(rank = settings$dim, x_max = 10)
training <- system.time(
  main <- model$fit_transform(tcm, n_iter = settings$epochs, convergence_tol = -1, n_threads = settings$threads)
)[["elapsed"]]

jsonlite::write_json(list(
  counting = counting, training = training, terms = rownames(tcm), words = unname(main),
  contexts = unname(t(model$components)), word_biases = as.vector(model$bias_i),
  context_biases = as.vector(model$bias_j)
), "result.json", auto_unbox = TRUE, digits = 6)
