"""Pinned downloads, fetched once into the cache. An entry is there whole or not at all."""

import asyncio
import hashlib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from pers_graph.errors import Unavailable


def fetch_once(target: Path, what: str, fetch: Callable[[Path], Path]) -> Path:
    """Unless `target` exists, let `fetch` make it in a scratch folder, and move what it returns into place."""
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_name(f".{target.name}.lock")):
        if not target.exists():
            with TemporaryDirectory(dir=target.parent, prefix=".fetching-") as scratch:
                try:
                    fetch(Path(scratch)).rename(target)
                except Exception as error:  # The clients share no narrower class.
                    raise Unavailable(
                        f"Could not download {what}: {error}\n"
                        "Check the network and any proxy, then run the command again. Finished downloads are kept."
                    ) from error
    return target


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def jar_path(coordinate: str, cache: Path) -> Path:
    return cache / "jars" / f"{coordinate.replace(':', '-')}.jar"


def maven_jar(coordinate: str, sha256: str, cache: Path) -> Path:
    """The jar for `group:artifact:version[:classifier]`. A cached copy that is damaged is fetched again."""

    def fetch(scratch: Path) -> Path:
        from jgo.maven import MavenContext

        group, artifact, version, *classifier = coordinate.split(":")
        context = MavenContext(repo_cache=scratch, local_repos=[], timeout=60)
        jar = context.project(group, artifact).at_version(version).artifact(*classifier).resolve()
        if file_digest(jar) != sha256:
            raise ValueError("the file does not match its pinned checksum")
        return jar

    target = jar_path(coordinate, cache)
    if target.exists() and file_digest(target) != sha256:
        target.unlink(missing_ok=True)
    return fetch_once(target, coordinate, fetch)


def conda_package(name: str, version: str, sha256: str, cache: Path) -> Path:
    """The extracted folder of a platform-independent conda-forge package."""

    async def extract(folder: Path) -> Path:
        from rattler import Client, Gateway
        from rattler.package_streaming import download_and_extract

        found = await Gateway(cache_dir=folder / "index").query(
            ["conda-forge"], ["noarch"], [f"{name} =={version}"], recursive=False
        )
        urls = [record.url for records in found for record in records if record.sha256 == bytes.fromhex(sha256)]
        if not urls:
            raise ValueError("no file matches its pinned checksum")
        await download_and_extract(Client(), urls[0], folder / name, bytes.fromhex(sha256))
        return folder / name

    return fetch_once(cache / "conda" / f"{name}-{version}", name, lambda scratch: asyncio.run(extract(scratch)))
