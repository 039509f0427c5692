"""Writes that meet a build."""

import pytest

from pers_graph import Pers
from pers_graph.build import analysis

pytestmark = pytest.mark.slow

POLARITIES = "MATCH (r:Review {id: 'again'}) RETURN r.aspects AS aspects, r.polarities AS polarities"


@pytest.fixture
def pers(spare_town):
    return spare_town.service


def test_a_review_posted_again_while_a_build_reads_it_gets_its_own_analysis(pers, monkeypatch):
    pers.add_review("fickle", "p1", "The tacos were absolutely delicious.", review_id="again")
    pers.query("MATCH (r:Review {id: 'again'}) REMOVE r.reader")
    read_texts, posted = analysis.read_texts, []

    def read_then_post(*arguments):
        texts = read_texts(*arguments)
        monkeypatch.undo()
        pers.delete_review("again")
        posted.append(pers.add_review("fickle", "p1", "The waiter was rude and ignored us.", review_id="again"))
        return texts

    monkeypatch.setattr(analysis, "read_texts", read_then_post)
    pers.build()
    (stored,) = pers.query(POLARITIES)
    assert dict(zip(stored["aspects"], stored["polarities"], strict=True)) == posted[0].aspects
    assert posted[0].aspects["service"] < 0


def test_writes_and_erasures_need_no_model_files(pers, tmp_path):
    quoted = "MATCH (u:User)-[:WROTE]->(r:Review), ()-[:KNOWN_FOR {quote_review: r.id}]->() WHERE u.id > 'u7' "
    author, review = pers.query(f"{quoted} RETURN u.id, r.id ORDER BY r.id LIMIT 1")[0].values()
    without_files = Pers(pers.settings.model_copy(update={"home": tmp_path}), pers.graph)
    assert without_files.add_review("unbuilt", "p2", "The soup was cold.").created
    without_files.delete_user(author)
    assert not pers.query("MATCH ()-[k {quote_review: $id}]->() RETURN k", id=review)
