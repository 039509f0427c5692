"""Learns a phrase lexicon from a sample of reviews."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from pers_graph.text.phrases import english
from pers_graph.text.phrases.chunking import find_phrases
from pers_graph.text.phrases.compounds import learn_compounds
from pers_graph.text.phrases.dictionary import Dictionary
from pers_graph.text.phrases.lexicon import PhraseLexicon, Role, Sense, spelling_votes
from pers_graph.text.phrases.roles import assign_roles, count_contexts
from pers_graph.text.phrases.spelling import find_stems
from pers_graph.text.phrases.words import Words
from pers_graph.text.tokens import UNKNOWN, Vocabulary, flatten, split_words

NAME_CAPITALS = 0.75  # a word that has a capital this often inside a sentence is a name
FEWEST_SIGHTINGS = 3  # of a word, unless it is common in English at large


def learn_lexicon(sentences: pl.DataFrame, dictionary: Dictionary, valences: Mapping[str, float]) -> PhraseLexicon:
    """`sentences` is from `split_sentences`, and `valences` says how kind or unkind each word of opinion is."""
    text = Words(*flatten(split_words(sentences["sentence"])))
    seen = text.words.rename("word").value_counts().filter(pl.col("count") >= FEWEST_SIGHTINGS)["word"]
    vocabulary = Vocabulary(sorted({*seen, *dictionary.common_words(), *english.FUNCTION_WORDS, *english.VERDICTS}))
    spelt, ids = pl.Series(vocabulary.words), vocabulary.ids(text.words)

    words = (
        dictionary.look_up(spelt)
        .hstack(count_contexts(text, ids, spelt))
        .join(_names(sentences["sentence"]), on="word", how="left", maintain_order="left")
    )
    words = assign_roles(words.with_columns(is_name=pl.col("name").is_not_null(), stem=find_stems(words)), valences)
    words[UNKNOWN, "role"], words[UNKNOWN, "sense"] = Role.NEW.value, Sense.THING.value
    compounds = learn_compounds(text, ids, words, dictionary.compounds(), _capitalised_pairs(sentences["sentence"]))
    shown = pl.when(role=Role.AND).then("stem").otherwise(pl.coalesce("name", "word"))
    words = words.select("word", "role", "sense", "stem", shown=shown)

    lexicon = PhraseLexicon(words, compounds, pl.DataFrame(), sentences["row"].n_unique())
    found = find_phrases(text, lexicon)
    return replace(lexicon, usage=_usage(found.select("phrase", sentences["row"].gather(found["sentence"])), lexicon))


def _usage(named: pl.DataFrame, lexicon: PhraseLexicon) -> pl.DataFrame:
    endings = named.join(lexicon.endings(named["phrase"].unique()), on="phrase")
    texts = endings.group_by("key").agg(texts=pl.n_unique("row")).filter(pl.col("texts") > 1)
    spellings = endings.group_by("key", usual_text="text").agg(votes=spelling_votes.sum()).sort("votes", "usual_text")
    return texts.join(spellings.unique("key", keep="last").drop("votes"), on="key").sort("key")


def _names(sentences: pl.Series) -> pl.DataFrame:
    """Each `word` that nearly always has a capital where no sentence starts, and its usual form as a `name`."""
    ordinary = sentences.filter(sentences.str.contains("^[A-Z].*[a-z]{2}"))
    inner = ordinary.str.extract_all(r" [A-Za-zÀ-ɏ]+(?:'s)?").explode().drop_nulls().rename("form").value_counts()
    form, count = pl.col("form"), pl.col("count")
    return (
        inner.with_columns(form.str.strip_prefix(" "))
        .with_columns(word=form.str.to_lowercase())
        .with_columns(uses=count.sum().over("word"))
        .filter(form != pl.col("word"))
        .sort("count", "form")
        .group_by("word")
        .agg(name=form.last(), is_name=(count.sum() > 1) & (count.sum() >= NAME_CAPITALS * pl.first("uses")))
        .filter("is_name")
        .drop("is_name")
    )


def _capitalised_pairs(sentences: pl.Series) -> pl.DataFrame:
    """Each `pair` of neighbours that both have a capital, in lower case, and its `count`."""
    runs = sentences.str.extract_all(r"[A-Z][a-z]+(?:[ -][A-Z][a-z]+)+").explode().drop_nulls()
    words = runs.str.to_lowercase().str.extract_all(r"[a-z]+")
    pairs = words.list.eval(pl.concat_str(pl.element(), pl.element().shift(-1), separator=" "))
    return pairs.explode().drop_nulls().rename("pair").value_counts()
