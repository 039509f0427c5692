"""Memory and cores come from a container's limits."""

import os
from types import SimpleNamespace

import pytest

from pers_graph import resources

GIB = 2**30
V1_UNLIMITED = "9223372036854771712"
V1 = "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A host with 64 GiB and 32 cores, whose control groups have the given files."""

    def lay_out(membership, files):
        for name, text in (files | ({"membership": membership} if membership else {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(resources, "CGROUPS", tmp_path)
    monkeypatch.setattr(resources, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=64 * GIB))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(32), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 32)
    return lay_out


@pytest.mark.parametrize(
    ("membership", "files", "gib", "cores"),
    [
        (None, {}, 64, 32),
        ("0::/\n", {"memory.max": "max\n", "cpu.max": "max 100000\n"}, 64, 32),
        ("0::/\n", {"memory.max": f"{2 * GIB}\n", "cpu.max": "150000 100000\n"}, 2, 2),
        ("0::/pod/app\n", {"pod/app/memory.max": "max", "pod/memory.max": f"{GIB}", "pod/cpu.max": "1 100"}, 1, 1),
        (
            V1,
            {
                "memory/memory.limit_in_bytes": f"{4 * GIB}",
                "cpu/cpu.cfs_quota_us": "300",
                "cpu/cpu.cfs_period_us": "100",
            },
            4,
            3,
        ),
        (
            V1,
            {
                "memory/memory.limit_in_bytes": V1_UNLIMITED,
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100",
            },
            64,
            32,
        ),
    ],
    ids=["no cgroups", "v2 unlimited", "v2", "v2 parent", "v1", "v1 unlimited"],
)
def test_the_tightest_limit_counts(machine, membership, files, gib, cores):
    machine(membership, files)
    assert (resources.memory_bytes(), resources.cores()) == (gib * GIB, cores)


@pytest.mark.parametrize(("quota", "given", "threads"), [("max", None, None), ("400", None, "4"), ("400", "1", "1")])
def test_threads_follow_a_quota_unless_the_user_set_them(machine, monkeypatch, quota, given, threads):
    machine("0::/\n", {"cpu.max": f"{quota} 100"})
    monkeypatch.setattr(os, "environ", {"OMP_NUM_THREADS": given} if given else {})
    resources.limit_threads()
    assert os.environ.get("OMP_NUM_THREADS") == threads
