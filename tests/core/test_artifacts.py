from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest
from numpy.typing import NDArray

from pers_graph import artifacts
from pers_graph.config import Section
from pers_graph.errors import Unavailable


class Shape(Section):
    widths: tuple[int, ...] = (2, 3)


@dataclass
class Layer:
    weights: NDArray[np.float32]
    filters: list[NDArray[np.int8]]


@dataclass
class Network:
    layer: Layer
    config: Shape
    terms: pl.DataFrame
    names: dict[str, tuple[int, int]]


@pytest.fixture
def saved(tmp_path):
    layer = Layer(np.arange(6, dtype=np.float32).reshape(2, 3), [np.ones(2, np.int8), np.zeros(0, np.int8)])
    artifacts.save(Network(layer, Shape(widths=(5,)), pl.DataFrame({"term": ["café"]}), {"a": (1, 2)}), tmp_path)
    return tmp_path


def test_a_model_opens_as_it_was_saved(saved):
    network = artifacts.load(Network, saved)
    assert network.layer.weights.tolist() == [[0, 1, 2], [3, 4, 5]]
    assert isinstance(network.layer.weights.base, np.memmap)
    assert [each.tolist() for each in network.layer.filters] == [[1, 1], []]
    assert (network.config, network.terms.rows(), network.names) == (Shape(widths=(5,)), [("café",)], {"a": (1, 2)})


def test_a_missing_file_names_the_cure(saved):
    (saved / "model.layer.weights.npy").unlink()
    with pytest.raises(Unavailable, match="pers build"):
        artifacts.load(Network, saved)
