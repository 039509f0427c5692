"""Train a model with no database, time its stages, and score it against labelled sentences.

    python benchmarks/text_accuracy.py REVIEWS.jsonl LABELLED.jsonl... [--reviews 2000] [--no-stars] [--aspects FILE]

A line of REVIEWS has `text` and `stars`, as in Yelp's review file. A line of LABELLED is such as
{"text": "...", "aspects": {"food": "positive", "price": "negative"}}. Aspects that it never uses are not scored.
"""

import argparse
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from pers_graph.progress import Progress
from pers_graph.settings import Settings
from pers_graph.text.aspects import load_aspects
from pers_graph.text.config import TextConfig
from pers_graph.text.model import AspectSentimentModel
from pers_graph.text.training.pipeline import train_model

SIGNS = {"positive": 1, "negative": -1}


class Labelled(msgspec.Struct):
    text: str
    aspects: dict[str, str]


def score(model: AspectSentimentModel, labelled: list[Labelled]) -> str:
    names = [aspect.name for aspect in model.aspects]
    polarity = model.classify([each.text for each in labelled])
    wanted = np.array([[name in each.aspects for name in names] for each in labelled])
    sign = np.array([[SIGNS.get(each.aspects.get(name, ""), 0) for name in names] for each in labelled])
    found, right = np.isfinite(polarity) & wanted.any(axis=0), polarity * sign > 0
    return (
        f"micro F1 {2 * (wanted & found).sum() / (wanted.sum() + found.sum()):.3f}"
        f"  polarity {right[found & (sign != 0)].mean():.3f}  complaints caught {right[sign < 0].mean():.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("labelled", type=Path, nargs="+")
    parser.add_argument("--reviews", type=int, default=TextConfig().sample_reviews, help="how many to train on")
    parser.add_argument("--no-stars", action="store_true")
    parser.add_argument("--aspects", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    corpus = pl.read_ndjson(options.corpus, schema={"text": pl.String, "stars": pl.Float32})
    corpus = corpus.filter(pl.col("text") != "")
    sample = corpus.sample(min(options.reviews, len(corpus)), shuffle=True, seed=options.seed)
    if options.no_stars:
        sample = sample.with_columns(stars=pl.lit(None, pl.Float32))
    progress, aspects = Progress(shown=True), load_aspects(options.aspects)
    size = len(sample) if options.reviews < TextConfig().sample_reviews else len(corpus)
    model = train_model(
        sample, aspects, TextConfig(), corpus_size=size, cache=Settings().cache, seed=options.seed, progress=progress
    )
    print(f"trained in {sum(progress.seconds.values()):.0f} s")
    for path in options.labelled:
        print(f"{path.name}: {score(model, msgspec.json.Decoder(Labelled).decode_lines(path.read_bytes()))}")


if __name__ == "__main__":
    main()
