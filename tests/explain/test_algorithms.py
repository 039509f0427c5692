"""Cypher and GDS against NumPy and networkx, and against each other."""

import random
import tracemalloc
from itertools import combinations
from types import SimpleNamespace

import msgspec
import networkx as nx
import numpy as np
import pytest

from pers_graph.explain.graphs import Grouping, ListGraph
from pers_graph.explain.methods import METHODS
from pers_graph.explain.pagerank import DAMPING, STEPS, adjacency, neighbours, pagerank
from pers_graph.graph.algorithms import HITS_ITERATIONS, CypherAlgorithms, GdsAlgorithms
from pers_graph.results import Taste

ASPECTS = ["ambience", "amenities", "food", "location", "pet", "price", "service"]


def random_graphs(count):
    dice = random.Random(count)
    graphs = []
    for _ in range(count):
        size, density = dice.randint(1, 20), dice.choice([0.1, 0.3, 0.8])
        links = {a: {p: dice.randint(1, 90) for p in range(size) if dice.random() < density} for a in ASPECTS}
        tastes = {a: Taste(a, 2, 1, 0.2, dice.uniform(0.5, 2)) for a in dice.sample(ASPECTS, dice.randint(0, 7))}
        categories = [dice.sample("abcdef", dice.randint(0, 2)) for _ in range(size)]
        graphs.append(ListGraph({a: places for a, places in links.items() if places}, categories, tastes))
    return graphs


def plain(links, size, tastes=None):
    return ListGraph({a: dict.fromkeys(places, 3) for a, places in links.items()}, [[]] * size, tastes or {})


def scaled(scores):
    return np.array(scores) / max(scores)


@pytest.fixture(params=[CypherAlgorithms, GdsAlgorithms])
def scorer(request, graph):
    return request.param(graph)


def test_hits_matches_power_iteration(scorer):
    graphs = [[list(places) for places in each.links.values()] for each in random_graphs(40) if each.links]
    for hubs, (hub_scores, authority_scores) in zip(graphs, scorer.hits(graphs), strict=True):
        matrix = np.array([[place in hub for place in range(len(authority_scores))] for hub in hubs], float)
        expected = np.ones(len(hubs))
        for _ in range(HITS_ITERATIONS):
            authorities = matrix.T @ expected
            expected = matrix @ authorities
        assert scaled(hub_scores) == pytest.approx(scaled(expected), abs=1e-9)
        assert scaled(authority_scores) == pytest.approx(scaled(authorities), abs=1e-9)


def test_pagerank_matches_networkx(scorer):
    graphs = [neighbours(each) for each in random_graphs(30) if each.links]
    for nodes, scores in zip(graphs, scorer.pagerank(graphs, DAMPING, STEPS), strict=True):
        network = nx.Graph((a, b, {"weight": w}) for a, edges in enumerate(nodes) for b, w in edges.items())
        expected = nx.pagerank(network, alpha=0.85, tol=1e-12, max_iter=1000)
        assert scaled([scores[node] for node in expected]) == pytest.approx(scaled(list(expected.values())), abs=1e-3)


def test_a_long_list_is_scored_here_as_neo4j_would_score_it(scorer):
    graphs = [each for each in random_graphs(20) if each.links]
    for each, scores in zip(graphs, scorer.pagerank(list(map(neighbours, graphs)), DAMPING, STEPS), strict=True):
        assert pagerank(adjacency(each)) == pytest.approx(scores, rel=1e-6)


def test_places_are_neighbours_once_however_many_categories_they_share():
    graph = ListGraph({"food": {0: 5, 2: 7}}, [["a", "b"], ["b", "a"], ["c"], []], {})
    assert neighbours(graph) == [{1: 1, 4: 5}, {0: 1}, {4: 7}, {}, {0: 5, 2: 7}]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("users", "size"), [(20, 1000), (100, 20)])
def test_a_large_batch_takes_little_memory_and_no_large_message(graph, method, users, size):
    sizes = []

    def read(query, graphs, **options):
        sizes.append(len(msgspec.json.encode(graphs)))
        return graph.read(query, graphs=graphs, **options)

    links = {aspect: dict.fromkeys(range(step % 3, size, step), step) for step, aspect in enumerate(ASPECTS, start=3)}
    each = ListGraph(links, [["Restaurants"]] * size, {})
    tracemalloc.start()
    found = METHODS[method]([each] * users, CypherAlgorithms(SimpleNamespace(read=read)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found[0] and found == [found[0]] * users
    assert max(sizes, default=0) < 1 << 20 and peak < 64 << 20


def test_shingles_match_the_formula(graph):
    dice = random.Random(1)
    nodes = [{a: dice.uniform(1, 9) for a in dice.sample(ASPECTS, size)} for size in (0, 1, 2, 3, 4, 5, 7)]
    shares = [{a: weight / sum(node.values()) for a, weight in node.items()} for node in nodes]
    totals = {a: sum(node.get(a, 0) for node in shares) for a in ASPECTS}
    (found,) = CypherAlgorithms(graph).shingles([nodes])
    for node, shingles in zip(shares, found, strict=True):
        every = combinations(sorted(node), min(3, len(node))) if node else []
        expected = {s: sum(node[a] for a in s) / (1 + sum(totals[a] for a in s)) for s in every}
        best = sorted(expected, key=expected.get, reverse=True)[:5]
        assert [shingle for shingle, _ in shingles] == best
        assert [similarity for _, similarity in shingles] == pytest.approx([expected[s] for s in best])
    assert [s for s, _ in CypherAlgorithms(graph).shingles([nodes[-1:]], totals)[0][0]] == [s for s, _ in found[-1]]


@pytest.mark.parametrize("method", METHODS)
def test_a_gds_batch_equals_cypher_one_at_a_time(graph, method):
    graphs = random_graphs(120)
    live = [METHODS[method]([each], CypherAlgorithms(graph))[0] for each in graphs]
    assert METHODS[method](graphs, GdsAlgorithms(graph)) == live
    assert graph.query("CALL gds.graph.list() YIELD graphName RETURN graphName") == []


@pytest.mark.parametrize("method", METHODS)
def test_corners(scorer, method):
    def groups(links, size):
        return METHODS[method]([plain(links, size)], scorer)[0]

    assert METHODS[method]([], scorer) == []
    assert groups({}, 0) == groups({}, 3) == []
    assert groups({"food": [0]}, 1) == [Grouping(("food",), [0])]
    # Ties go by aspect name, then by position in the list.
    assert groups({"food": [2, 3], "price": [0, 1]}, 4) == [Grouping(("food",), [2, 3]), Grouping(("price",), [0, 1])]
    # Of separate components the larger leads.
    assert groups({"food": [0], "price": [1, 2, 3]}, 5) == [Grouping(("price",), [1, 2, 3]), Grouping(("food",), [0])]


def test_a_core_orders_its_places_by_authority_then_leaves_the_graph(scorer):
    links = {"food": [0, 1, 2, 3], "pet": [4, 5, 6], "price": [2, 3]}
    assert METHODS["core"]([plain(links, 7)], scorer)[0] == [
        Grouping(("food",), [2, 3, 0, 1]),
        Grouping(("pet",), [4, 5, 6]),
        Grouping(("price",), [2, 3]),
    ]


def test_dense_keeps_only_shingles_that_the_user_shares(graph):
    tastes = {a: Taste(a, 3, 1, 0.5, 1.5) for a in ("food", "price")}
    found = METHODS["dense"]([plain({"food": [0, 1], "pet": [2], "price": [1]}, 3, tastes)], CypherAlgorithms(graph))[0]
    assert {group.aspects: group.places for group in found} == {("food",): [0], ("food", "price"): [1]}
