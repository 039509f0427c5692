"""An example of each route: a request, and the reply that the demo town gave to it."""

import json
import shlex
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

REQUESTS = Path(__file__).with_name("example_requests.toml")
REPLIES = Path(__file__).with_name("example_replies.json")
DEFAULT_ADDRESS = "http://localhost:8000"


class ExampleRequest(Struct, forbid_unknown_fields=True):
    url: str
    body: Any = None

    def as_curl(self, method: str, key_variable: str | None) -> str:
        """A key goes through a pipe, since other users of a machine can read a command's arguments."""
        options = [] if method in ("GET", "POST") else ["-X", method]
        if key_variable:
            options += ["-H", "@-"]
        lines = [f'echo "Authorization: Bearer ${key_variable}" |'] if key_variable else []
        lines.append(" ".join(["curl", *options, f"'{DEFAULT_ADDRESS}{self.url}'"]))
        if self.body is not None:
            lines[-1] += " \\"
            lines.append(f"--json {shlex.quote(json.dumps(self.body))}")
        return "\n  ".join(lines)


class ExampleReply(Struct, omit_defaults=True):
    """Long lists in its body are cut short."""

    status: int
    body: Any = None


def read_requests() -> dict[str, ExampleRequest]:
    """By operation id, in an order in which each succeeds."""
    return msgspec.toml.decode(REQUESTS.read_bytes(), type=dict[str, ExampleRequest])


def read_replies() -> dict[str, ExampleReply]:
    return msgspec.json.decode(REPLIES.read_bytes(), type=dict[str, ExampleReply])


def sent_to(command: str, url_root: str) -> str:
    """An example's command, for a service at another address."""
    return command.replace(f"{DEFAULT_ADDRESS}/", url_root)


def indented(body: Any) -> str:
    """An example's reply, laid out for reading."""
    return body if isinstance(body, str) else json.dumps(body, indent=2, ensure_ascii=False)
