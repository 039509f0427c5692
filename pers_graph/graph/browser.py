"""The queries and the style of cypher/browser/, which are written for people to run in Neo4j Browser."""

import json
import re
from importlib.resources import files

from pers_graph.errors import BadInput

FOLDER = files("pers_graph.cypher") / "browser"
# Cypher has no defaults for parameters, so a query names in a comment those that may be null.
OPTIONAL = re.compile(r"^// Optional: (\$\w+(?:, \$\w+)*)", re.MULTILINE)


def query_names() -> list[str]:
    return sorted(file.name.removesuffix(".cypher") for file in FOLDER.iterdir() if file.name.endswith(".cypher"))


def saved_query(name: str) -> str:
    if name not in query_names():
        raise BadInput(f"There is no saved query {name!r}. There are: {', '.join(query_names())}.")
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def default_parameters(query: str) -> dict[str, None]:
    return {name.removeprefix("$"): None for names in OPTIONAL.findall(query) for name in names.split(", ")}


def parameters_command() -> str:
    """Browser refuses a query until each of its parameters is set, if only to null."""
    names = sorted({name for query in query_names() for name in default_parameters(saved_query(query))})
    return f"param {{{', '.join(f'{name}: null' for name in names)}}}"


def post_connect_commands() -> str:
    """For Neo4j's setting browser.post_connect_cmd. Semicolons part the commands, so the style is given as JSON."""
    grass = (FOLDER / "style.grass").read_text(encoding="utf-8")
    style = {
        selector: dict(re.findall(r'([\w-]+): "?(.*?)"?;', body))
        for selector, body in re.findall(r"^(\S+) \{(.*)\}$", grass, re.MULTILINE)
    }
    # Otherwise Browser also draws each place's edge to every aspect on the screen, praised or not.
    only_returned_edges = "config autoComplete: false"
    return "; ".join([parameters_command(), only_returned_edges, f"style {json.dumps(style)}"])
