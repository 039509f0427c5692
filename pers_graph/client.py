"""`Pers`: the one door to PERS, for Python programs, the commands and the HTTP API alike.

Methods import the heavy parts when they are called, so that asking for a list never loads torch or spaCy.
"""

import datetime as dt
import threading
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from pers_graph import results
from pers_graph.edits import erasures, events, places, reviews, users
from pers_graph.edits.blocking import set_quote_blocked
from pers_graph.edits.editor import Editor
from pers_graph.errors import BadInput
from pers_graph.events import Event, Preferences
from pers_graph.graph import browser, schema
from pers_graph.graph.builds import read_record
from pers_graph.graph.changes import read_freshness
from pers_graph.graph.connection import Graph
from pers_graph.localdb.reach import reach
from pers_graph.localdb.server import LocalServer
from pers_graph.models import ModelCache
from pers_graph.progress import Progress
from pers_graph.recommend.lists import require_aspects
from pers_graph.recommend.lookups import Lookups
from pers_graph.recommend.options import DEFAULT_FOUND, ListKeywords, ListOptions, SearchKeywords, SearchOptions
from pers_graph.recommend.place_reviews import ReviewOptions, Side, place_reviews
from pers_graph.recommend.recommender import Recommender
from pers_graph.recommend.search import list_categories, search_places
from pers_graph.recommend.storing import store_lists
from pers_graph.recommend.verdicts import judge
from pers_graph.settings import Settings, read_settings

if TYPE_CHECKING:
    import polars as pl

    from pers_graph.evaluation.report import Protocol, Report
    from pers_graph.loading import Summary
    from pers_graph.models.config import Config, ConfigSource


class Pers:
    """One graph and its builds. Safe to share between threads, but not across a fork."""

    def __init__(self, settings: Settings | None = None, graph: Graph | None = None, *, progress: bool = False) -> None:
        """Connects on first use, unless it is given a `graph`. Settings come from the environment by default."""
        self.settings = settings or read_settings()
        self.models = ModelCache(self.settings.builds)
        self._shows_progress = progress
        self._connection, self._claimed = graph, graph is not None
        self._connecting = threading.RLock()

    @classmethod
    def open(cls, home: str | Path | None = None, *, progress: bool = True) -> Self:
        """Connect as the environment says, starting the local server if need be. `home` replaces PERS_HOME."""
        pers = cls(read_settings(home=home) if home else read_settings(), progress=progress)
        try:
            pers._claim()
        except BaseException:
            pers.close()
            raise
        return pers

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """The local server keeps running."""
        if self._connection:
            self._connection.close()

    @property
    def graph(self) -> Graph:
        if not self._claimed:
            self._claim()
        return self._connect()

    # Loading and building

    def load(
        self,
        kind: str,
        path: "str | Path | Sequence[str | Path] | pl.DataFrame",
        *,
        source: str | None = None,
        prefix: str = "",
        attach: bool = False,
        rejects: Path | None = None,
        dry_run: bool = False,
        **loader_options: object,
    ) -> "Summary":
        """As `pers load`. The kinds "csv" and "events" also take a polars or pandas frame in place of a path."""
        from pers_graph import loading

        name, batches = loading.read_source(kind, path, source, **loader_options)
        if dry_run:
            return loading.preview(name, batches, rejects=rejects)
        return loading.load(
            self.graph,
            name,
            batches,
            prefix=prefix,
            attach=attach,
            rejects=rejects,
            named_after=path if source is None and name != kind else None,
            progress=self._progress(),
        )

    def unload(self, source: str, *, with_attached: bool = False) -> dict[str, int]:
        """As `pers unload`. Returns how many of each kind went."""
        from pers_graph import loading

        return loading.unload(self.graph, source, with_attached=with_attached, progress=self._progress())

    def config(self, config: "ConfigSource | None" = None, *, built: bool = False) -> "Config":
        """Every setting: the defaults, as `config` changes them. With `built` instead, those of the served build."""
        from pers_graph.models.config import choose_config

        if built and config is not None:
            raise BadInput("Ask for either the served build's settings or a file's, not both.")
        return choose_config(config, self.models.served(self.graph).record if built else None)

    def build(
        self,
        *,
        config: "ConfigSource | None" = None,
        aspects: str | Path | None = None,
        linking: Literal["standout", "paper"] | None = None,
        seed: int | None = None,
        all_users: bool = False,
        retrain: bool = False,
        scheduler: str | None = None,
    ) -> results.BuildSummary:
        """As `pers build`. `config` is a TOML file, or a nested dict of the settings that differ from the defaults.

        The first four options hold for later builds too. "default" takes `config` or `aspects` back.
        """
        from pers_graph.build.pipeline import build
        from pers_graph.build.plan import BuildOptions

        options = BuildOptions(
            config=config,
            aspects=aspects,
            linking=linking,
            seed=seed,
            all_users=all_users,
            retrain=retrain,
            scheduler=scheduler,
        )
        return build(self.settings, self.graph, options, self._progress())

    def update(self) -> results.UpdateSummary:
        """As `pers update`: take in what has changed, or run a full build if the models are due."""
        from pers_graph.build.staying_current import update_or_build

        return update_or_build(self.settings, self.graph, self._progress())

    def freshness(self) -> results.Freshness:
        """How old the served data is."""
        return read_freshness(self.graph)

    def store_lists(self, user_ids: Sequence[str]) -> None:
        """As `pers store`: write these users' current lists to the graph, for Neo4j Browser."""
        store_lists(self.graph, self.models, user_ids)

    def evaluate(
        self,
        protocol: "Protocol" = "time",
        *,
        config: "ConfigSource | None" = None,
        scorers: Sequence[str] = (),
        tune: bool = False,
        seed: int | None = None,
    ) -> "Report":
        """As `pers evaluate`, with the served build's settings unless given others. It only reads."""
        from pers_graph.evaluation.evaluate import Plan
        from pers_graph.evaluation.on_graph import evaluate_graph
        from pers_graph.models.config import choose_config

        chosen = choose_config(config, read_record(self.graph), seed)
        plan = Plan(protocol=protocol, config=chosen.ranking, scorers=scorers, tune=tune, seed=chosen.seed)
        return evaluate_graph(self.graph, plan, chosen.aspects, chosen.explain, self._progress())

    def warm(self, *, writes: bool = False) -> str:
        """Open the served build's files, so that no request waits for them. Returns its version."""
        models = self.models.served(self.graph)
        models.preload(writes)
        return models.version

    # Lists

    def recommend(self, user_id: str, **options: Unpack[ListKeywords]) -> results.Recommendations:
        """Places for a user, each with a reason and a quote."""
        return self._recommender().for_user(user_id, ListOptions(**options))

    def recommend_many(
        self, user_ids: Iterable[str], **options: Unpack[ListKeywords]
    ) -> Iterator[results.Recommendations]:
        """A list for each user, in order, made in batches."""
        return self._recommender().for_each_user(user_ids, ListOptions(**options))

    def recommend_new(
        self, likes: Sequence[str] = (), cares: Sequence[str] = (), **options: Unpack[ListKeywords]
    ) -> results.Recommendations:
        """For someone unknown, from any of: places they like, aspects they care about, and `lat` and `lon`."""
        return self._recommender().for_newcomer(likes, cares, ListOptions(**options))

    def recommend_group(
        self, user_ids: Sequence[str], guests: Sequence[Preferences] = (), **options: Unpack[ListKeywords]
    ) -> results.Recommendations:
        """One list for people who go together. Guests are those of them who are no users."""
        return self._recommender().for_group(user_ids, guests, ListOptions(**options))

    def recommend_cluster(self, cluster_id: str, **options: Unpack[ListKeywords]) -> results.Recommendations:
        """One list for a cluster's most typical users, with reasons from its aspects."""
        return self._recommender().for_cluster(cluster_id, ListOptions(**options))

    def similar(self, place_id: str, **options: Unpack[ListKeywords]) -> results.Recommendations:
        """Places like this one."""
        return self._recommender().similar(place_id, ListOptions(**options))

    def explain(self, user_id: str, place_id: str) -> results.Verdict:
        """Why this place is recommended to this user, or why not."""
        return judge(self._recommender(), user_id, place_id)

    # Look-ups

    def place(self, place_id: str) -> results.PlaceDetail:
        return self._lookups().place(place_id)

    def place_reviews(
        self,
        place_id: str,
        *,
        aspect: str | None = None,
        highlight: str | None = None,
        side: Side | None = None,
        review_id: str | None = None,
        n: int = DEFAULT_FOUND,
        offset: int = 0,
    ) -> results.PlaceReviews:
        """The newest first. With `aspect` or `highlight`, only those that count toward it, on one `side` or either."""
        options = ReviewOptions(aspect=aspect, highlight=highlight, side=side, review_id=review_id, n=n, offset=offset)
        return place_reviews(self.graph, self.models, place_id, options)

    def search(self, name: str | None = None, **options: Unpack[SearchKeywords]) -> list[results.Found]:
        """Places by their score for `aspect`, else by how well the name fits, by distance and by their reviews."""
        return search_places(self.graph, self.models, SearchOptions(name=name, **options))

    def categories(self, city: str | None = None) -> list[results.Category]:
        """Commonest first."""
        return list_categories(self.graph, city)

    def user(self, user_id: str) -> results.UserDetail:
        return self._lookups().user(user_id)

    def users(self, text: str = "", n: int = DEFAULT_FOUND) -> list[results.UserDetail]:
        """Active users whose id is `text` or whose name starts with it."""
        return self._lookups().users(text, n)

    def aspects(self) -> list[results.AspectDetail]:
        return self._lookups().aspects()

    def clusters(self) -> list[results.Cluster]:
        return self._lookups().clusters()

    def classify(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """For each text, of one sentence or many, its polarity from -1 to 1 on each aspect that it mentions."""
        return self._lookups().classify(texts)

    def place_aspects(self) -> Generator[dict[str, Any], None, None]:
        """The rows of `pers export place-aspects`."""
        return self._lookups().place_aspects()

    def query(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run your own Cypher. It also works on a database that PERS would refuse to use."""
        return self._connect().query(cypher, **(browser.default_parameters(cypher) | parameters))

    def saved_query(self, name: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run one of the queries for Neo4j Browser, such as "list_with_quotes" with `user="u1"`."""
        return self.query(browser.saved_query(name), **parameters)

    # Writes, which take effect at once

    def add_review(
        self,
        user_id: str | None,
        place_id: str,
        text: str = "",
        *,
        stars: float | None = None,
        date: dt.date | str | None = None,
        review_id: str | None = None,
    ) -> results.Stored:
        """An unknown user is created. `date` is a day or a timestamp, also as ISO text; it is today unless given."""
        return reviews.add_review(self._editor(), user_id, place_id, text, stars=stars, date=date, review_id=review_id)

    def delete_review(self, review_id: str) -> None:
        """Loading its dump again does not bring it back."""
        erasures.erase(self._editor(), "review", review_id)

    def block_quote(self, review_id: str) -> None:
        """Stop quoting a review. It still counts toward claims, and the block outlasts builds and loads."""
        set_quote_blocked(self._editor(), review_id, True)

    def unblock_quote(self, review_id: str) -> None:
        """The review may be quoted again from the next update."""
        set_quote_blocked(self._editor(), review_id, False)

    def delete_user(self, user_id: str) -> None:
        """With all that they wrote and did. Loading their dump again does not bring them back."""
        erasures.erase(self._editor(), "user", user_id)

    def add_place(
        self, name: str, *, place_id: str | None = None, **fields: Unpack[places.PlaceFields]
    ) -> results.Stored:
        """It can be found and reviewed at once, and is recommended from the next update."""
        return places.add_place(self._editor(), name, place_id, fields)

    def edit_place(self, place_id: str, **changes: Unpack[places.PlaceChanges]) -> None:
        """Set the fields that are given. None empties one. No load changes them again."""
        places.edit_place(self._editor(), place_id, changes)

    def delete_place(self, place_id: str) -> None:
        """With its reviews and tips. Loading its dump again does not bring it back."""
        erasures.erase(self._editor(), "place", place_id)

    def set_open(self, place_id: str, is_open: bool) -> None:
        """A closed place leaves every list at once. One that is opened again returns with the next update."""
        self.edit_place(place_id, open=is_open)

    def set_interest(self, user_id: str, place_id: str, interested: bool) -> None:
        """A place in which the user is not interested stays out of their lists."""
        reviews.set_interest(self._editor(), user_id, place_id, interested)

    def add_events(self, batch: Iterable[Event | Mapping[str, object]]) -> results.EventsStored:
        """Each has user_id, place_id, event and, unless it happens now, timestamp. Unknown users are created."""
        return events.add_events(self.graph, batch)

    def set_preferences(self, user_id: str, *, likes: Sequence[str] = (), cares: Sequence[str] = ()) -> None:
        """Replace the places that a user says they like, and the aspects that they care about. Creates the user."""
        stated = Preferences(likes, cares)
        if cares:
            require_aspects(self.models.served(self.graph), cares)
        users.set_preferences(self._editor(), user_id, stated)

    # The local Neo4j

    def database_status(self) -> results.DatabaseStatus:
        return self._server().status()

    def start_database(self) -> results.DatabaseStatus:
        """Fetches Neo4j the first time."""
        self._server().start()
        return self.database_status()

    def stop_database(self) -> results.DatabaseStatus:
        """Stops the demo town's too."""
        self._server().stop()
        LocalServer(self.settings.model_copy(update={"home": self.settings.demo_home})).stop()
        return self.database_status()

    def backup(self, file: str | Path) -> None:
        """Save the graph and its models to a new file. The server stops for as long as that takes."""
        from pers_graph.localdb.backup import back_up

        server = self._server_of_the_graph()
        back_up(self._connect(), server, Path(file))

    def restore(self, file: str | Path, *, replace: bool = False) -> None:
        """Bring back a backup, less what was erased since. `replace` allows it over a graph that is not empty."""
        from pers_graph.localdb.restore import restore

        restore(self._server_of_the_graph(), Path(file), replace)

    def _server(self) -> LocalServer:
        return LocalServer(self.settings, self._progress())

    def _server_of_the_graph(self) -> LocalServer:
        if self.settings.neo4j_uri:
            raise BadInput(
                "NEO4J_URI names your own server, which PERS does not manage. Unset it to use the local one."
            )
        return self._server()

    def _connect(self) -> Graph:
        with self._connecting:
            if self._connection is None:
                self._connection = reach(self.settings, self._progress())
            return self._connection

    def _claim(self) -> None:
        with self._connecting:
            schema.claim(self._connect())
            self._claimed = True

    def _progress(self) -> Progress:
        return Progress(self._shows_progress)

    def _recommender(self) -> Recommender:
        return Recommender(self.graph, self.models)

    def _lookups(self) -> Lookups:
        return Lookups(self.graph, self.models)

    def _editor(self) -> Editor:
        return Editor(self.graph, self.models)
