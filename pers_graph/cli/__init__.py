"""The `pers` command. Command modules import the library inside each command, so that `--help` is quick."""

import os
import sys
from importlib.metadata import entry_points

import typer

from pers_graph.cli import (
    build,
    catalog,
    classify,
    config,
    db,
    evaluate,
    query,
    quotes,
    recommend,
    search,
    unload,
    update,
)
from pers_graph.errors import PersError
from pers_graph.resources import limit_threads
from pers_graph.terminal import printable


def create_app() -> typer.Typer:
    app = typer.Typer(
        help="Recommend places from reviews, each with a reason and a quote that proves it.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.add_typer(db.app, name="db")
    app.add_typer(quotes.app, name="quotes")
    app.add_typer(catalog.export, name="export")
    for command in (
        *(unload.unload, config.config, build.build, recommend.recommend, recommend.similar, recommend.explain),
        *(update.update, update.store, search.search, search.categories),
        *(classify.classify, catalog.aspects, catalog.clusters, evaluate.evaluate, query.query),
    ):
        app.command()(command)
    for entry in entry_points(group="pers.commands"):
        added = entry.load()
        if isinstance(added, typer.Typer):
            app.add_typer(added, name=entry.name)
        else:
            app.command(entry.name)(added)
    return app


def main() -> None:
    # By default torch's threads wait for each other so busily that training crawls beside a server.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    limit_threads()
    try:
        create_app()()
    except PersError as error:
        sys.exit(f"Error: {printable(str(error))}")
