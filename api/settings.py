"""Settings that only the HTTP service has."""

from typing import Annotated

from pydantic import BeforeValidator, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from pers_graph.errors import BadInput


def _split(value: object) -> object:
    return value.replace(",", " ").lower().split() if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class HttpSettings(BaseSettings):
    """This machine's own names and origins are always allowed."""

    model_config = SettingsConfigDict(env_prefix="PERS_", env_ignore_empty=True, frozen=True)

    allowed_hosts: Names = ()
    cors_origins: Names = ()
    access_log: bool = True


def read_http_settings() -> HttpSettings:
    try:
        return HttpSettings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"PERS_{str(problem['loc'][0]).upper()}: {problem['msg']}.") from None
