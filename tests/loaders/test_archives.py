import bz2
import gzip
import io
import json
import tarfile
import zipfile

import pytest

from pers_graph.errors import BadInput
from pers_graph.loaders import yelp

REVIEWS = "".join(
    json.dumps({"review_id": f"r{n}", "user_id": "u1", "business_id": "p1", "stars": 4, "text": f"Visit {n**5}"}) + "\n"
    for n in range(300)
).encode()
MEMBERS = {"dump/review.json": REVIEWS, "dump/terms.pdf": b"%PDF", "dump/._review.json": b"\0\5\26\7"}


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


ARCHIVES = {
    "review.json.gz": gzip.compress(REVIEWS),
    "review.json.bz2": bz2.compress(REVIEWS, compresslevel=1),
    "dump.tar": tarred(MEMBERS),
    "gzipped-despite-its-name.tar": gzip.compress(tarred(MEMBERS)),
    "dump.zip": zipped(MEMBERS),
    "tar-inside.zip": zipped({"Yelp JSON/dump.tar": gzip.compress(tarred(MEMBERS))}),
    "zip-inside.tar": tarred({"dump.zip": zipped(MEMBERS)}),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_reads_as_its_files_do(name, write, stage):
    assert (
        stage(yelp.read(write(name, ARCHIVES[name]))).everything()
        == stage(yelp.read(write("r.json", REVIEWS))).everything()
    )


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_truncated_download_is_named(name, write):
    data = ARCHIVES[name]
    with pytest.raises(BadInput, match=f"{name} is truncated"):
        list(yelp.read(write(name, data[: len(data.rstrip(b"\0")) // 2])))


def test_a_tar_cut_between_members_is_truncated_too(write):
    first_member = 512 + len(REVIEWS) + -len(REVIEWS) % 512
    with pytest.raises(BadInput, match="truncated"):
        list(yelp.read(write("dump.tar", tarred(MEMBERS)[:first_member])))


def test_no_member_is_written_to_disk(write, stage, tmp_path):
    archive = write("in/dump.tar", tarred({"../review.json": REVIEWS, f"{tmp_path}/absolute.json": REVIEWS}))
    assert len(stage(yelp.read(archive)).rows("reviews")) == 300
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("wide.json.gz", lambda: gzip.compress((b" " * 2**20 + b"\n") * 70, 6), "expands over the limit"),
        ("wide.zip", lambda: zipped({"r.json": bytes(70 << 20)}), "expands over the limit"),
        (
            "deep.zip",
            lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.gz": gzip.compress(zipped(MEMBERS))})})}),
            "nests archives",
        ),
        (
            "long.json",
            lambda: REVIEWS + b'{"text": "' + b"a" * (17 << 20) + b'"}',
            "line 301: a record is over the limit",
        ),
        ("long.csv", lambda: b"user_id,name\nu1," + b"a" * (17 << 20), "line 2: a record is over the limit"),
        ("nested.json", lambda: REVIEWS + b'{"a":' + b"[" * 40 + b"]" * 40 + b"}", "line 301: a record nests"),
        ("deeper.json", lambda: b'{"a":' + b"[" * 100_000, "line 1: a record nests"),
        ("array.json", lambda: b'[{"user_id": "u1"},\n{"user_', "line 2: the JSON is damaged or truncated"),
        ("latin.csv", lambda: "user_id,name\nu1,Zoé\n".encode("latin-1"), "line 2: this is not UTF-8"),
        ("old.xls", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as .xlsx"),
        ("odd.xlsx", lambda: zipped({"a.txt": b"a"}), "no Excel workbook"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, make, message, write):
    with pytest.raises(BadInput, match=message):
        list(yelp.read(write(name, make())))
