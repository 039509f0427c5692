"""Who goes where, what they make of it, and what they write."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.special import expit

from .wording import ASPECTS, FILLER, FIRST_DRAW, HAPPY, OPENING, UNHAPPY, Phrasebook
from .world import DAYS, FIRST_DAY, NO_DRAW, TALK, Array, People, Places

CHUNK = 100_000
CONSIDERED = 8  # places that a person weighs up for one outing
BROWSING_SHARE, BROWSING_DAYS, EVENTS_A_PERSON = 0.4, 60, 8
EVENT_SHARES = {"view": 0.6, "click": 0.25, "save": 0.15}


def visits(
    rng: np.random.Generator, places: Places, people: People, count: int, sentences: int, least: int = 0
) -> Iterator[pl.DataFrame]:
    """`count` visits in chunks, with columns user, place (row numbers), stars, date and text.

    Each person makes at least `least`.
    """
    phrasebook = Phrasebook()
    each = least + rng.multinomial(count - least * len(people.city), people.activity / people.activity.sum())
    visitors = np.repeat(np.arange(len(each)), each)
    for start in range(0, count, CHUNK):
        user = visitors[start : start + CHUNK]
        place = _choose_new(rng, places, people, user)
        stars, topics = _judge(rng, places, people, user, place, sentences)
        said = [phrasebook.say(rng, place, places.category[place], topic) for topic in topics]
        yield pl.select(
            user=pl.Series(user),
            place=pl.Series(place),
            stars=pl.Series(stars),
            date=moments(rng, places, place),
            text=pl.concat_str([pl.lit(sentence) for sentence in said], separator=" ", ignore_nulls=True),
        )


def browsing(rng: np.random.Generator, places: Places, people: People) -> pl.DataFrame:
    """What some people looked at in the town's last weeks, with columns user, place, event and timestamp."""
    browses = rng.random(len(people.city)) < BROWSING_SHARE
    browses[0] = False  # The examples send the first person's events themselves.
    user = np.repeat(np.arange(len(browses)), rng.poisson(EVENTS_A_PERSON, len(browses)) * browses)
    events = {
        "user": user,
        "place": _choose(rng, places, people, user),
        "event": rng.choice(list(EVENT_SHARES), len(user), p=list(EVENT_SHARES.values())),
        "timestamp": _times(rng, DAYS - rng.integers(1, BROWSING_DAYS, len(user))),
    }
    return pl.DataFrame(events)


def moments(rng: np.random.Generator, places: Places, place: Array) -> pl.Series:
    """A time, as Yelp spells it, at which each place was open; later ones are likelier."""
    day = places.opened[place] + rng.random(len(place)) ** 0.8 * (places.closed - places.opened)[place]
    return _times(rng, day.astype(int))


def _times(rng: np.random.Generator, day: Array) -> pl.Series:
    seconds = day * 86_400 + rng.integers(8 * 3600, 23 * 3600, len(day))
    return pl.Series((FIRST_DAY + seconds.astype("timedelta64[s]")).astype("datetime64[ms]")).dt.to_string("%F %T")


def _choose_new(rng: np.random.Generator, places: Places, people: People, user: Array) -> Array:
    """People seldom review a place twice, so most repeats are drawn again."""
    place = _choose(rng, places, people, user)
    for _ in range(5):
        again = ~pl.Series(user * len(places.city) + place).is_first_distinct().to_numpy()
        place[again] = _choose(rng, places, people, user[again])
    return place


def _choose(rng: np.random.Generator, places: Places, people: People, user: Array) -> Array:
    cumulative = np.r_[0, places.popularity.cumsum()]
    low, high = (cumulative[np.searchsorted(places.city, people.city[user] + step)][:, None] for step in (0, 1))
    drawn = low + rng.random((len(user), CONSIDERED)) * (high - low)
    options = np.searchsorted(cumulative[1:-1], drawn, side="right")  # (visits, CONSIDERED)

    taste = people.taste[user] / people.taste[user].sum(axis=1, keepdims=True)
    appeal = 1.1 * np.einsum("voa,va->vo", places.quality[options], taste)
    appeal += 1.8 * (places.category[options][:, :, None] == people.favourites[user][:, None]).any(axis=2)
    appeal -= 0.5 * np.linalg.norm(places.position[options] - people.home[user][:, None], axis=2)
    return np.asarray(options[np.arange(len(user)), (appeal + rng.gumbel(size=appeal.shape)).argmax(axis=1)])


def _judge(
    rng: np.random.Generator, places: Places, people: People, user: Array, place: Array, sentences: int
) -> tuple[Array, list[Array]]:
    """Stars (visits,) and, for each position in the text, its topic (visits,), or -1 for silence."""
    count = len(user)
    quality = places.quality[place]
    # People write about what they care for, and about what is remarkable in the place.
    urge = TALK[places.category[place]] * people.taste[user] * (0.5 + (quality - 0.6) ** 2 / 1.5)
    aspects = np.argsort(-urge / rng.exponential(size=urge.shape), axis=1)[:, : len(ASPECTS) - 2]
    pleased = np.take_along_axis(rng.random(quality.shape) < expit(1.3 * quality), aspects, axis=1)

    length = 1 + rng.binomial(2 * (sentences - 1), 0.5, count)
    opens, closes = (length > 2) & (rng.random(count) < 0.5), (length > 3) & (rng.random(count) < 0.6)
    body = length - opens - closes
    opinions = np.minimum(body, 2 + body // 3).clip(max=aspects.shape[1])
    weight = (np.arange(aspects.shape[1]) < opinions[:, None]) / np.arange(2, aspects.shape[1] + 2)
    content = (weight * pleased).sum(axis=1) / weight.sum(axis=1)
    stars = np.rint(1.3 + 3.4 * content + rng.normal(0, 0.45, count)).clip(1, 5)

    # Those who were pleased open with the place's draw.
    opening = np.where((places.draw[place] != NO_DRAW) & (stars > 3), FIRST_DRAW + places.draw[place], OPENING)
    topics = [np.where(opens, opening, -1)]
    for position in range(body.max()):
        column = position % aspects.shape[1]
        opinion = np.where(column < opinions, 2 * aspects[:, column] + pleased[:, column], FILLER)
        topics.append(np.where(position < body, opinion, -1))
    return stars, [*topics, np.select([closes & (stars > 3), closes & (stars < 3)], [HAPPY, UNHAPPY], -1)]
