"""Fit LDA topic models with gensim, and turn them into tables."""

from workshop_utils.topics.fitting import fit_lda
from workshop_utils.topics.model import TopicModel, to_gensim

__all__ = ["TopicModel", "fit_lda", "to_gensim"]
