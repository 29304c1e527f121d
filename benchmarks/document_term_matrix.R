suppressMessages(library(tm))
texts <- read.csv("texts.csv", encoding = "UTF-8")$text

chain <- function(corpus) {
  corpus <- tm_map(corpus, content_transformer(tolower))
  corpus <- tm_map(corpus, removePunctuation)
  corpus <- tm_map(corpus, removeNumbers)
  corpus <- tm_map(corpus, removeWords, stopwords("english"))
  corpus <- tm_map(corpus, stripWhitespace)
  DocumentTermMatrix(tm_map(corpus, stemDocument))
}
elapsed <- function(work) system.time(suppressWarnings(work))[["elapsed"]]

jsonlite::write_json(list(
  VCorpus = elapsed(chain(VCorpus(VectorSource(texts)))),
  SimpleCorpus = elapsed(chain(Corpus(VectorSource(texts))))
), "result.json", auto_unbox = TRUE)
