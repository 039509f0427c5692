"""What the local server runs on: Java, and the jars of Neo4j, GDS and Neo4j Browser."""

import asyncio
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pers_graph.downloads import fetch_once, jar_path, maven_jar
from pers_graph.progress import Progress

RUNTIME = Path(__file__).with_name("runtime")
JAVA_VERSIONS = ("17", "21")
JAVA_PACKAGE = "openjdk ==17.0.18"


def java(cache: Path, progress: Progress) -> Path:
    """The machine's Java if Neo4j supports it, else one fetched into the cache."""
    if found := shutil.which("java"):
        banner = subprocess.run([found, "-version"], capture_output=True, text=True, check=False).stderr
        if (version := re.search(r'version "(\d+)', banner)) and version[1] in JAVA_VERSIONS:
            return Path(found)
    prefix = cache / "conda" / "openjdk-17"

    async def install(scratch: Path) -> Path:
        import rattler

        records = await rattler.solve(
            ["conda-forge"],
            [JAVA_PACKAGE],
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
    pinned = dict(line.split() for line in (RUNTIME / "jars.txt").read_text().splitlines())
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
