"""The memory and cores that this process may use: the machine's, or less where a container sets a limit."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")
VERSION_2 = ""  # Version 1 has a hierarchy for each controller. Version 2 has one for all, with no name.


def memory_bytes() -> int:
    limits = [psutil.virtual_memory().total]
    for folder in _groups(VERSION_2):
        limits += _numbers(folder / "memory.max")
    for folder in _groups("memory"):
        limits += _numbers(folder / "memory.limit_in_bytes")
    return min(limits)


def cores() -> int:
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    quotas = [_numbers(folder / "cpu.max") for folder in _groups(VERSION_2)]
    quotas += [_numbers(folder / "cpu.cfs_quota_us", folder / "cpu.cfs_period_us") for folder in _groups("cpu")]
    limits += [math.ceil(quota / period) for quota, period in filter(None, quotas)]
    return min(limits)


def limit_threads() -> None:
    """torch and OpenBLAS start a thread for each core of the host, whatever the quota. Call this before they load."""
    if (allowed := cores()) < (os.cpu_count() or 1):
        os.environ.setdefault("OMP_NUM_THREADS", str(allowed))


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, whose limits bind it too."""
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            group = Path(path.lstrip("/"))
            yield from (CGROUPS / controller / each for each in (group, *group.parents))


def _numbers(*files: Path) -> list[int]:
    """Empty if there is no limit, which the kernel shows as no file, `max` or -1."""
    try:
        words = [word for file in files for word in file.read_text().split()]
    except OSError:
        return []
    return [int(word) for word in words] if all(word.isdigit() for word in words) else []
