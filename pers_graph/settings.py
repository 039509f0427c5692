"""Settings, read from the environment."""

import re
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from pers_graph.errors import BadInput

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
Port = Annotated[int, Field(ge=1, le=65535)]
QUERY_SECONDS = 3600


def _check_size(size: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]*[mg]", size, re.IGNORECASE):
        raise ValueError("give whole megabytes or gigabytes, such as 512m or 4g")
    return size


Size = Annotated[str, AfterValidator(_check_size)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PERS_", env_ignore_empty=True, populate_by_name=True, frozen=True)

    home: Folder = user_data_path("pers")
    cache: Folder = user_cache_path("pers")
    bolt_port: Port | None = None
    http_port: Port | None = None
    graph_heap: Size | None = None
    graph_page_cache: Size | None = None
    read_key: SecretStr | None = None
    write_key: SecretStr | None = None
    query_seconds: float = Field(QUERY_SECONDS, gt=0, le=7 * 24 * 3600)

    neo4j_uri: str | None = Field(None, validation_alias="NEO4J_URI")
    neo4j_username: str = Field("neo4j", validation_alias="NEO4J_USERNAME")
    neo4j_password: SecretStr | None = Field(None, validation_alias="NEO4J_PASSWORD")
    neo4j_database: str = Field("neo4j", validation_alias="NEO4J_DATABASE")

    @property
    def builds(self) -> Path:
        return self.home / "builds"

    @property
    def demo_home(self) -> Path:
        """The made-up town has a server and models of its own."""
        return self.home / "demo"


def read_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as error:
        names = [str(problem["loc"][0]).upper() for problem in error.errors()]
        problems = (
            f"{name if name.startswith('NEO4J') else f'PERS_{name}'}: {problem['msg'].removeprefix('Value error, ')}."
            for name, problem in zip(names, error.errors(), strict=True)
        )
        raise BadInput(" ".join(problems)) from None
