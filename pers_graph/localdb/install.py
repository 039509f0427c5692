"""What the local server runs on: Java, and the jars of Neo4j, GDS and Neo4j Browser."""

import asyncio
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from pers_graph.downloads import fetch_once, jar_path, maven_jar
from pers_graph.progress import Progress

RUNTIME = Path(__file__).with_name("runtime")


class Release(NamedTuple):
    jars: str  # the list in RUNTIME
    main_class: str
    java_versions: tuple[str, ...]  # those that it runs on
    fetched_java: str


RELEASES = {
    "5": Release("jars.txt", "org.neo4j.server.CommunityEntryPoint", ("17", "21"), "17.0.18"),
    "2026": Release("jars-2026.txt", "org.neo4j.server.Neo4jCommunity", ("21",), "21.0.10"),
}
# Only the tests choose. A store that a later release has opened cannot be opened by an earlier one.
RELEASE = RELEASES[os.environ.get("PERS_TEST_NEO4J") or "5"]


def java(cache: Path, progress: Progress) -> Path:
    """The machine's Java if Neo4j supports it, else one fetched into the cache."""
    if found := shutil.which("java"):
        banner = subprocess.run([found, "-version"], capture_output=True, text=True, check=False).stderr
        if (version := re.search(r'version "(\d+)', banner)) and version[1] in RELEASE.java_versions:
            return Path(found)
    prefix = cache / "conda" / f"openjdk-{RELEASE.fetched_java.partition('.')[0]}"

    async def install(scratch: Path) -> Path:
        import rattler

        records = await rattler.solve(
            ["conda-forge"],
            [f"openjdk =={RELEASE.fetched_java}"],
            gateway=rattler.Gateway(cache_dir=scratch / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        with progress.stage("Fetching Java"):
            await rattler.install(
                records, scratch / "java", scratch / "packages", show_progress=False, alternative_target_prefix=prefix
            )
        return scratch / "java"

    return fetch_once(prefix, "Java", lambda scratch: asyncio.run(install(scratch))) / "bin" / "java"


def link_jars(root: Path, cache: Path, progress: Progress) -> None:
    """Fill `root`'s lib/ and plugins/ with links to the pinned jars, checked against their checksums."""
    pinned = dict(line.split() for line in (RUNTIME / RELEASE.jars).read_text().splitlines())
    for folder in ("lib", "plugins"):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir()
    pool = ThreadPoolExecutor(8)
    cached = all(jar_path(coordinate, cache).exists() for coordinate in pinned)
    try:
        with progress.stage("Checking Neo4j" if cached else "Fetching Neo4j", len(pinned)) as advance:
            jars = pool.map(lambda coordinate: maven_jar(coordinate, pinned[coordinate], cache), pinned)
            for coordinate, jar in zip(pinned, jars, strict=True):
                group, name = coordinate.split(":", 1)
                link = root / ("plugins" if group == "org.neo4j.gds" else "lib") / f"{name.replace(':', '-')}.jar"
                # Neo4j finds Browser by its plain name; the few names that two groups share keep their group.
                (link.with_name(jar.name) if link.exists() else link).symlink_to(jar)
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
