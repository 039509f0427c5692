"""Time a load of the same made-up reviews as CSV and as Yelp's JSON. CSV must be within a fifth.

python benchmarks/load_csv.py                    a million reviews, each load on a fresh local server
python benchmarks/load_csv.py --dry-run          only the reading and checking, by CPU time, with no server
python benchmarks/load_csv.py --reviews 100000
"""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from load import fresh_server

from pers_graph import Pers
from pers_graph.loaders.town import write_town

SLOWEST_RATIO = 1.2
REVIEWS_A_PLACE, REVIEWS_A_USER, SENTENCES = 46, 3.5, 13  # As in Yelp's dump.
DRY_RUNS = 3


def write_files(folder: Path, reviews: int) -> dict[str, Path]:
    users = int(reviews / REVIEWS_A_USER)
    write_town(folder, reviews=reviews, places=reviews // REVIEWS_A_PLACE, users=users, sentences=SENTENCES)
    files = {"yelp": next(folder.glob("*review.json")), "csv": folder / "reviews.csv"}
    pl.scan_ndjson(files["yelp"]).sink_csv(files["csv"])
    return files


def cpu_seconds(kind: str, file: Path) -> float:
    start = time.process_time()
    with Pers() as pers:
        pers.load(kind, file, dry_run=True)
    return time.process_time() - start


def load_seconds(kind: str, file: Path) -> float:
    with fresh_server() as settings, Pers(settings) as pers:
        start = time.perf_counter()
        pers.load(kind, file)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reviews", type=int, default=1_000_000)
    parser.add_argument("--dry-run", action="store_true")
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        del os.environ[name]
    seconds = {}
    with TemporaryDirectory() as folder:
        for kind, file in write_files(Path(folder), options.reviews).items():
            if options.dry_run:
                seconds[kind] = min(cpu_seconds(kind, file) for _ in range(DRY_RUNS))
            else:
                seconds[kind] = load_seconds(kind, file)
            print(f"{kind}: {options.reviews:,} reviews in {seconds[kind]:.2f} s", flush=True)
    ratio = seconds["csv"] / seconds["yelp"]
    print(f"CSV takes {ratio:.2f} times as long as JSON.")
    if ratio > SLOWEST_RATIO and not options.dry_run:
        raise SystemExit(f"A whole load may take {SLOWEST_RATIO} times as long.")


if __name__ == "__main__":
    main()
