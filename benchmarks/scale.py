"""Loads and builds a dump in a fresh home, times updates, builds again, and times every feature.

    python benchmarks/scale.py DUMP                     a folder with a Yelp dump's JSON files
    python benchmarks/scale.py --town 2700000           a made-up dump of several cities, in Yelp's proportions

Prints the seconds of each step and build stage, with peak memory and the size on disk.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from pers_graph.loaders.town import write_town
from pers_graph.localdb.server import LocalServer, free_port
from pers_graph.settings import Settings

REVIEWS_A_PLACE, REVIEWS_A_USER = 45, 3.5


def step(name: str, *arguments: object) -> str:
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "pers_graph", *map(str, arguments)], stdout=subprocess.PIPE
    ) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed:\n{output}")
    # The peak is the largest process's, which in a first load may be Neo4j's importer.
    print(f"{name}: {time.perf_counter() - start:.1f} s, {usage.ru_maxrss >> 10:,} MiB", flush=True)
    return output


def build(name: str) -> None:
    summary = json.loads(step(name, "build", "--format", "json"))
    for stage, seconds in summary["seconds"].items():
        print(f"  {stage:<24}{seconds:>8.1f}")
    settings = Settings()
    server = psutil.Process(LocalServer(settings).running().pid).memory_info().rss
    disk = sum(path.stat().st_size for path in settings.home.rglob("*") if path.is_file() and not path.is_symlink())
    print(f"  {summary['analysed']:,} texts analysed, {summary['stored_lists']:,} lists stored")
    print(f"  Neo4j holds {server >> 20:,} MiB, and the home {disk >> 20:,} MiB of disk", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    data = parser.add_mutually_exclusive_group(required=True)
    data.add_argument("dump", nargs="?", type=Path)
    data.add_argument("--town", type=int, metavar="REVIEWS")
    parser.add_argument("--cities", type=int, default=5)
    parser.add_argument("--largest-share", type=float, default=2 / 3, help="of places, in the first city")
    parser.add_argument("--skip", nargs="+", choices=("updates", "second", "features"), default=())
    parser.add_argument("--keep", type=Path, metavar="HOME", help="a new folder in which to leave the home, running")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            del os.environ[name]
        os.environ["PERS_HOME"] = str(options.keep or scratch / "home")
        os.environ.update(PERS_BOLT_PORT=str(free_port()), PERS_HTTP_PORT=str(free_port()))
        dump = options.dump or scratch / "dump"
        if count := options.town:
            sizes = {"places": count // REVIEWS_A_PLACE, "users": int(count / REVIEWS_A_USER), "cities": options.cities}
            shape = {"sentences": 13, "largest_share": options.largest_share, "long_tails": True}
            # Apart, since each step's peak memory starts at the size of this process.
            with ProcessPoolExecutor(1, get_context("spawn")) as apart:
                apart.submit(write_town, dump, reviews=count, **sizes, **shape).result()
        try:
            step("start", "db", "start")
            step("load", "load", "yelp", dump)
            build("build")
            if "updates" not in options.skip:
                subprocess.run([sys.executable, Path(__file__).with_name("update.py"), dump], check=True)
            if "second" not in options.skip:
                build("second build")
            if "features" not in options.skip:
                subprocess.run([sys.executable, Path(__file__).with_name("features.py")], check=True)
        finally:
            if not options.keep:
                step("stop", "db", "stop")


if __name__ == "__main__":
    main()
