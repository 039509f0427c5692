"""Time `pers classify`, start-up included, beside VADER alone on the same sentences.

    python benchmarks/text_speed.py REVIEWS.jsonl [--sentences 1000000]

A line of REVIEWS has `text`, as in Yelp's review file. PERS_HOME must hold a build.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from pers_graph.text.sentences import split_sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sentences", type=int, default=1_000_000)
    options = parser.parse_args()
    texts = pl.read_ndjson(options.corpus, schema={"text": pl.String}, n_rows=options.sentences)["text"]
    sentences = split_sentences(texts)["sentence"].head(options.sentences).to_list()

    with TemporaryDirectory() as folder:
        path = Path(folder) / "sentences.txt"
        path.write_text("\n".join(sentences), encoding="utf-8")
        start = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("pers"), "classify", path], stdout=subprocess.DEVNULL, check=True
        )
        ours = time.perf_counter() - start

    start, vader = time.perf_counter(), SentimentIntensityAnalyzer()
    for sentence in sentences:
        vader.polarity_scores(sentence)
    theirs = time.perf_counter() - start
    print(f"{len(sentences):,} sentences: pers classify {ours:.1f} s, VADER {theirs:.1f} s, {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
