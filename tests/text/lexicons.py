"""Phrase lexicons learned from a few made-up reviews."""

from functools import cache

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from pers_graph.settings import Settings
from pers_graph.text.phrases.dictionary import Dictionary
from pers_graph.text.phrases.training import learn_lexicon
from pers_graph.text.sentences import split_sentences
from pers_graph.text.training.wordnet import WordNet

REVIEWS = (
    *["The mac and cheese was rich. Our barista said hello, and the friendly barista told us about it."] * 12,
    *["We liked the pad Thai. The happy hour is a steal, and we met Marisol there."] * 12,
    *["This diner is small. We parked at Juniper Square. The wait was long, so we wait at home."] * 12,
    *["The guacamole was fresh. The fish tacos were good, and the chicken was fine."] * 40,
    *["The bread came with butter. The butter was soft."] * 12,
    *["The guacamoli was fresh."] * 3,
    *["The chicken was dry."] * 109,
)


@cache
def dictionary():
    return Dictionary(WordNet(Settings().cache).open)


@cache
def lexicon(reviews=REVIEWS):
    return learn_lexicon(split_sentences(list(reviews)), dictionary(), SentimentIntensityAnalyzer().lexicon)
