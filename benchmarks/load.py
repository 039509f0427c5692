"""Time a first `pers load yelp` beside the usual batched UNWIND/MERGE loader, each on a fresh local server.

    python benchmarks/load.py DUMP              a folder with a Yelp dump's JSON files
    python benchmarks/load.py --town 1000000    a made-up dump with that many reviews

Each server is up before its clock starts. The plain loader takes only the reviews; PERS takes every file.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from pers_graph.graph.connection import Graph
from pers_graph.localdb.reach import connect, reach
from pers_graph.localdb.server import LocalServer, free_port
from pers_graph.settings import Settings

PLAIN = """
UNWIND $rows AS row
MERGE (u:User {id: row.user_id})
MERGE (p:Place {id: row.business_id})
MERGE (r:Review {id: row.review_id})
SET r.text = row.text, r.stars = row.stars, r.date = date(substring(row.date, 0, 10))
MERGE (u)-[:WROTE]->(r)
MERGE (r)-[:REVIEWS]->(p)
"""
LOADERS = ("plain", "pers", "pers-bolt")


@contextmanager
def fresh_server() -> Iterator[Settings]:
    with TemporaryDirectory() as home:
        settings = Settings(home=Path(home), bolt_port=free_port(), http_port=free_port())
        try:
            LocalServer(settings).start()
            yield settings
        finally:
            LocalServer(settings).stop()


def load_plainly(graph: Graph, dump: Path) -> None:
    for label in ("User", "Place", "Review"):
        graph.query(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.id IS UNIQUE")
    with next(dump.glob("*review.json")).open(encoding="utf-8") as lines:
        while rows := [json.loads(line) for line in itertools.islice(lines, 10_000)]:
            graph.query(PLAIN, rows=rows)


def load_with_pers(settings: Settings, dump: Path) -> int:
    """Returns the most memory that Python held, in MiB."""
    ports = {"PERS_BOLT_PORT": str(settings.bolt_port), "PERS_HTTP_PORT": str(settings.http_port)}
    command = [str(Path(sys.executable).with_name("pers")), "load", "yelp", str(dump)]
    run = psutil.Popen(command, env=os.environ | ports | {"PERS_HOME": str(settings.home)}, stdout=sys.stderr)
    peak = 0
    while run.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, run.memory_info().rss)
        time.sleep(0.05)
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, command)
    return peak >> 20


def measure(loader: str, dump: Path) -> float:
    with fresh_server() as settings:
        if loader == "pers-bolt":
            with connect(settings) as graph:
                graph.query("CREATE (:Bystander)")  # The importer runs only on a database that holds nothing.
        start, memory = time.perf_counter(), ""
        if loader == "plain":
            with reach(settings) as graph:
                load_plainly(graph, dump)
        else:
            memory = f", {load_with_pers(settings, dump):,} MiB in Python"
        seconds = time.perf_counter() - start
        with reach(settings) as graph:
            (found,) = graph.query("MATCH (r:Review) RETURN count(r) AS reviews")
    print(f"{loader}: {found['reviews']:,} reviews in {seconds:.1f} s{memory}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    data = parser.add_mutually_exclusive_group(required=True)
    data.add_argument("dump", nargs="?", type=Path)
    data.add_argument("--town", type=int, metavar="REVIEWS")
    parser.add_argument("--only", nargs="+", choices=LOADERS, default=LOADERS)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        del os.environ[name]
    with TemporaryDirectory() as folder:
        if count := options.town:
            from pers_graph.loaders.town import write_town

            sizes = {"places": count // 46, "users": count * 2 // 7, "cities": 11, "sentences": 13, "friends": 7}
            write_town(Path(folder), reviews=count, long_tails=True, **sizes)
        seconds = {loader: measure(loader, options.dump or Path(folder)) for loader in options.only}
    if plain := seconds.pop("plain", None):
        for loader, taken in seconds.items():
            print(f"{loader}: {plain / taken:.2f}x as fast as plain")


if __name__ == "__main__":
    main()
