"""Errors that a user can cure. Each message names the cause and the cure."""


class PersError(Exception):
    """Shown to the user as it stands, with no traceback."""


class BadInput(PersError):
    """A value, option or file is not what PERS takes."""


class NotFound(PersError):
    """An id names nothing in the graph."""


class Conflict(PersError):
    """The request clashes with what is stored, or with a job that is running."""


class Unavailable(PersError):
    """Neo4j, a download or a build is missing for now."""


class NeedsBuild(Unavailable):
    """A build's model files are missing, damaged or of another release. `pers build` makes them again."""


def not_built() -> Unavailable:
    return Unavailable("Nothing is built yet. Load reviews with `pers load`, then run `pers build`.")


def unknown(kind: str, node_id: str) -> NotFound:
    return NotFound(f"There is no {kind} with the id {node_id!r}. Ids are case-sensitive, as the source wrote them.")


def foreign_user(user_id: str | None) -> Conflict:
    return Conflict(f"The user {user_id!r} was not made by PERS, which leaves it alone. Use another id.")
