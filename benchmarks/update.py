"""Times updates and the largest writes on the built home in PERS_HOME, which it changes for good.

    python benchmarks/update.py DUMP        the folder of Yelp JSON files that the home was built from

It loads and takes in one more review, and then 1% more. It then posts a review of the busiest place, and erases the
busiest user while another thread keeps writing. benchmarks/scale.py runs it after a first build.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pers_graph import Pers

BUSIEST_PLACE = "MATCH (p:Place) RETURN p.id, COUNT { (p)<-[:REVIEWS]-() } AS n ORDER BY n DESC LIMIT 1"
BUSIEST_USER = "MATCH (u:User) RETURN u.id, COUNT { (u)-[:WROTE]->() } AS n ORDER BY n DESC LIMIT 1"
POSTS = 20
PAUSE_SECONDS = 0.02  # between the writes that run beside the erasure


def seconds(work: Callable[..., object], *arguments: object, **keywords: object) -> float:
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def command(*arguments: object) -> str:
    words = [sys.executable, "-m", "pers_graph", *map(str, arguments)]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def load_and_update(name: str, dump: Path, chosen: slice) -> None:
    """Some of the dump's reviews again, under new ids."""
    with TemporaryDirectory() as folder:
        with next(dump.glob("*review.json")).open("rb") as lines, Path(folder, "review.json").open("w") as more:
            for number, line in enumerate(islice(lines, chosen.start, chosen.stop, chosen.step)):
                print(json.dumps(json.loads(line) | {"review_id": f"{name}-{number}".replace(" ", "-")}), file=more)
        loading = seconds(command, "load", "yelp", folder)
    start = time.perf_counter()
    summary = json.loads(command("update", "--format", "json"))
    updating = time.perf_counter() - start
    print(f"{name}: {loading + updating:.1f} s, of which the load took {loading:.1f} s")
    print(f"  {summary['reason'] or '{reviews:,} reviews, {places:,} places, {users:,} users'.format(**summary)}")
    for stage, spent in summary["seconds"].items():
        print(f"  {stage:<24}{spent:>8.1f}", flush=True)


def time_writes(pers: Pers) -> None:
    pers.warm(writes=True)
    place, reviews = pers.query(BUSIEST_PLACE)[0].values()
    posts = [seconds(pers.add_review, f"poster-{n}", place, "The staff were lovely.", stars=5) for n in range(POSTS)]
    print(f"a review of a place with {reviews:,}: {1000 * statistics.median(posts):.0f} ms")

    user, texts = pers.query(BUSIEST_USER)[0].values()
    pers.delete_user("poster-0")  # Neo4j plans each query when it first meets it.
    waits = [seconds(pers.set_interest, "poster-1", place, False) for _ in range(2)][1:]
    with ThreadPoolExecutor(1) as thread:
        erasing = thread.submit(seconds, pers.delete_user, user)
        while not erasing.done():
            waits.append(seconds(pers.set_interest, "poster-1", place, False))
            time.sleep(PAUSE_SECONDS)
    print(f"erasing a user with {texts:,} texts: {erasing.result():.1f} s, and other writes at most {max(waits):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dump", type=Path)
    dump = parser.parse_args().dump
    load_and_update("a first review", dump, slice(1, 2))  # Neo4j has not planned an update's queries yet.
    load_and_update("one more review", dump, slice(2, 3))
    load_and_update("1 percent more", dump, slice(0, None, 100))
    with Pers.open(progress=False) as pers:
        time_writes(pers)


if __name__ == "__main__":
    main()
