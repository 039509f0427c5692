"""Trains the factorization machine with a softmax loss over each list, and then its pre-ranker."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from pers_graph.errors import BadInput
from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.pairs import Candidates, cheap_features
from pers_graph.ranking.features.table import FeatureTable, kind_of, vector_of
from pers_graph.ranking.features.users import make_profile
from pers_graph.ranking.fm import machine
from pers_graph.ranking.fm.config import FmConfig
from pers_graph.ranking.fm.examples import Examples, cutoffs, feature_names, make_examples
from pers_graph.ranking.fm.learning import FieldLearner, fit_encoding, prior_field, torch_score, train
from pers_graph.ranking.fm.machine import FactorizationMachine, FeatureField
from pers_graph.ranking.fm.pre_ranker import PreRanker, item_inputs, prior_pre_ranker, user_terms
from pers_graph.ranking.fm.scorer import FmScorer, FmWeights
from pers_graph.ranking.history import History
from pers_graph.ranking.scorer import TrainingData

FEWEST_EXAMPLES = 50
SAMPLED_EXAMPLES = 2000  # enough to place the quantiles, and to fit the pre-ranker
SHARE_WITH_TEXT = 0.5  # of visits; with fewer, the coordinates of word vectors mostly tell who has a text
LISTS_AT_ONCE = 100
QUANTILES = (0.001, 0.25, 0.6, 0.9, 0.999)
USER_QUANTILES = (0.001, 0.5, 0.999)


def train_weights(data: TrainingData) -> FmWeights:
    prior = prior_weights(data, data.config.fm)
    if isinstance(data.previous, FmScorer) and _can_keep(data.previous.weights, prior):
        return data.previous.weights
    rng = np.random.default_rng(data.seed)
    examples = gather_examples(data, rng)
    with data.progress.stage("Ranking model"):
        return fit_weights(prior, examples, data.config.fm, rng) if examples else prior


def _can_keep(last: FmWeights, prior: FmWeights) -> bool:
    same_features = set(last.machine.item.names) == set(prior.machine.item.names)
    return last.learned and same_features and last.lacking == prior.lacking


def prior_weights(data: TrainingData, config: FmConfig) -> FmWeights:
    """What is used when nothing can be learned, and where learning starts."""
    snapshot = data.snapshot
    present = {"friends": data.friendships.size, "words": data.text_vectors.size, "events": data.has_events}
    lacking = [kind for kind, amount in present.items() if not amount]
    user_names, pair_names = feature_names(snapshot, with_events=True)
    all_names = [*user_names, *snapshot.items.names, *pair_names]
    _require_known("ranking.fm.without", config.without, [kind_of(name) for name in all_names])
    _require_known("ranking.fm.prior_weights", list(config.prior_weights), all_names)
    priors = {name: weight for name, weight in config.prior_weights.items() if kind_of(name) not in config.without}
    well_worded = np.count_nonzero(data.text_vectors.any(axis=1)) >= SHARE_WITH_TEXT * len(data.interactions)
    user, item, pair = (
        prior_field([name for name in names if well_worded or not vector_of(name)], priors, config.factors)
        for names in (user_names, snapshot.items.names, pair_names)
    )
    cheap = cheap_features(make_profile(snapshot, History(), region=0), Candidates.gather(snapshot, np.array([0])))
    return FmWeights(FactorizationMachine(user, item, pair), prior_pre_ranker(pair, list(cheap)), False, lacking)


def _require_known(setting: str, names: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise BadInput(f"The setting {setting} names {unknown[0]!r}. Choose from: {'; '.join(sorted(set(known)))}.")


def gather_examples(data: TrainingData, rng: np.random.Generator) -> Examples | None:
    """From every cutoff; None if there are too few to learn from."""
    config, parts = data.config.fm.examples, []
    with data.progress.stage("Ranking examples", len(config.cutoffs)) as advance:
        for cutoff in cutoffs(data.timeline, config, rng):
            if part := make_examples(data, cutoff, rng):
                parts.append(part)
            advance(1)
    return Examples.join(parts) if sum(map(len, parts)) >= FEWEST_EXAMPLES else None


def fit_weights(prior: FmWeights, examples: Examples, config: FmConfig, rng: np.random.Generator) -> FmWeights:
    priors = dict(zip(prior.machine.pair.names, prior.machine.pair.prior_weights.tolist(), strict=True))
    # NumPy's threads and torch's would otherwise spin against each other between the small steps.
    with threadpool_limits(1, user_api="blas"):
        pair = prior_field(examples.pairs.names, priors, config.factors)
        fitted = _fit_machine(replace(prior.machine, pair=pair), examples, config, rng)
        pre_ranker = _fit_pre_ranker(prior.pre_ranker, fitted, examples)
    # Features that no example has keep their prior weights: events may start to arrive after the build.
    names = [*pair.names, *(name for name in priors if name not in pair.names)]
    pair = replace(fitted.pair, names=names, prior_weights=prior_field(names, priors, config.factors).prior_weights)
    return replace(prior, machine=replace(fitted, pair=pair), pre_ranker=pre_ranker, learned=True)


def _sample(examples: Examples) -> Ints:
    return np.arange(0, len(examples), len(examples) // SAMPLED_EXAMPLES + 1)


def _fit_machine(
    prior: FactorizationMachine, examples: Examples, config: FmConfig, rng: np.random.Generator
) -> FactorizationMachine:
    users = examples.users.select(prior.user.names)
    items = examples.items.select(prior.item.names)
    pairs = examples.pairs.select(prior.pair.names)

    def learner(field: FeatureField, sample: Floats, quantiles: Sequence[float]) -> FieldLearner:
        # A feature that is left out is made constant, so that it gets no input.
        wanted = np.array([kind_of(name) not in config.without for name in field.names])
        return FieldLearner(field, fit_encoding(sample * wanted, quantiles, field.names), rng)

    sample = _sample(examples)
    real = np.isfinite(examples.log_weights[sample])
    user = learner(prior.user, users, USER_QUANTILES)
    item = learner(prior.item, items[examples.item_rows[sample][real]], QUANTILES)
    pair = learner(prior.pair, pairs[sample][real], QUANTILES)

    def loss(lists: Ints) -> torch.Tensor:
        # Many lists share a place, whose sums are computed once.
        rows, positions = np.unique(examples.item_rows[lists], return_inverse=True)
        item_sums = item(items[rows]).index_select(1, torch.from_numpy(positions.ravel()))
        sums = (item_sums + pair(pairs[lists])).unflatten(1, (len(lists), -1)) + user(users[lists])[:, :, None]
        return _softmax_loss(torch_score(sums), torch.from_numpy(examples.liked[lists]), examples.log_weights[lists])

    train([user, item, pair], loss, len(examples), config.optimizer, rng)
    return FactorizationMachine(user.learned(), item.learned(), pair.learned())


def _softmax_loss(scores: torch.Tensor, liked: torch.Tensor, log_weights: Floats) -> torch.Tensor:
    """Someone who liked many places counts for more than someone who liked one, but not in proportion."""
    surprise = torch.logsumexp(scores + torch.from_numpy(log_weights), dim=1, keepdim=True) - scores
    return ((surprise * liked).sum(1) / liked.sum(1).sqrt()).mean()


def _fit_pre_ranker(prior: PreRanker, fitted: FactorizationMachine, examples: Examples) -> PreRanker:
    """Ridge regression of the machine's scores on the pre-ranker's inputs, shrunk toward `prior`.

    A weight belongs to one input and one user term, so a list's design matrix is the Kronecker product of the two.
    The normal equations are added up from each list's small products, without ever forming that matrix.
    """
    (input_count, term_count), sample = prior.weights.shape, _sample(examples)
    products, moments = np.zeros((input_count**2, term_count**2)), np.zeros(prior.weights.shape)
    for lists in np.array_split(sample, len(sample) // LISTS_AT_ONCE + 1):
        inputs, terms, targets = _pre_ranker_rows(prior, fitted, examples, lists)
        residuals = targets - np.vecmat(terms @ prior.weights.T, inputs)
        term_products = (terms[:, :, None] * terms[:, None, :]).reshape(len(lists), -1)
        products += (inputs @ inputs.mT).reshape(len(lists), -1).T @ term_products
        moments += np.matvec(inputs, residuals).T @ terms
    gram = products.reshape(input_count, input_count, term_count, term_count).swapaxes(1, 2).reshape(moments.size, -1)
    correction = np.linalg.solve(gram + np.eye(moments.size), moments.ravel()).reshape(moments.shape)
    return replace(prior, weights=prior.weights + correction.astype(np.float32))


def _pre_ranker_rows(
    prior: PreRanker, fitted: FactorizationMachine, examples: Examples, lists: Ints
) -> tuple[Floats, Floats, Floats]:
    """Inputs [lists, inputs, width], user terms [lists, terms] and the machine's scores [lists, width]."""

    def columns(table: FeatureTable, rows: Ints, names: list[str]) -> Floats:
        chosen = FeatureTable(table.names, table.values[rows]).select(names)
        return chosen.reshape(-1, len(names)).T.astype(np.float32)

    real = np.isfinite(examples.log_weights[lists])[:, None, :]
    user_sums = fitted.user.sums(columns(examples.users, lists, fitted.user.names))
    item_sums = fitted.item.sums(columns(examples.items, examples.item_rows[lists], fitted.item.names))
    pair_sums = fitted.pair.sums(columns(examples.pairs, lists, fitted.pair.names))
    targets = machine.score(user_sums.repeat(real.shape[-1], axis=1) + item_sums + pair_sums)
    inputs = np.concatenate([item_inputs(item_sums), columns(examples.pairs, lists, prior.names)], dtype=np.float64)
    inputs = inputs.reshape(len(inputs), len(lists), -1).swapaxes(0, 1)
    inputs = (inputs - inputs.mean(axis=-1, keepdims=True, where=real)) * real  # Only the order within a list matters.
    return inputs, user_terms(user_sums).T.astype(np.float64), targets.reshape(len(lists), -1)
