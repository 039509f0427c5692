"""The settings that the local server and the container get."""

import shutil
from pathlib import Path

import pytest
import yaml

from pers_graph.errors import BadInput
from pers_graph.graph import browser
from pers_graph.localdb import server_config
from pers_graph.settings import Settings, read_settings

ROOT = Path(__file__).parents[2]


def written(folder, **settings):
    (folder / "conf").mkdir()
    server_config.write_config(folder / "conf", Settings(**settings), 7687, 7474)
    return dict(line.split("=") for line in (folder / "conf" / "neo4j.conf").read_text("ascii").splitlines()[1:])


def test_the_page_cache_is_a_share_of_the_memory_allowed(tmp_path, monkeypatch):
    monkeypatch.setattr(server_config, "memory_bytes", lambda: 1000 * 2**20)
    assert written(tmp_path)["server.memory.pagecache.size"] == "300m"


@pytest.mark.parametrize("size", ["4", "1.5g", "4GB", "0m", "1g\nserver.default_listen_address=x"])
def test_a_bad_size_names_its_setting(monkeypatch, size):
    monkeypatch.setenv("PERS_GRAPH_HEAP", size)
    with pytest.raises(BadInput, match="PERS_GRAPH_HEAP: give whole megabytes"):
        read_settings()


def test_the_path_of_the_install_is_not_in_the_configuration(tmp_path, monkeypatch):
    (tmp_path / "café").mkdir()
    monkeypatch.setattr(server_config, "LOG_CONFIG", Path(shutil.copy(server_config.LOG_CONFIG, tmp_path / "café")))
    assert not any("caf" in value for value in written(tmp_path).values())
    for name in ("server-logs.xml", "user-logs.xml"):
        assert (tmp_path / "conf" / name).read_bytes() == server_config.LOG_CONFIG.read_bytes()


def test_compose_gives_neo4j_the_local_servers_options_and_logging():
    neo4j = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["neo4j"]
    options = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in neo4j["environment"].items()
    }
    assert server_config.SHARED_OPTIONS.items() <= options.items()
    assert options["browser.post_connect_cmd"] == browser.parameters_command()
    mounted = {volume.split(":")[1]: ROOT / volume.split(":")[0] for volume in neo4j["volumes"]}
    for option in ("server.logs.config", "server.logs.user.config"):
        assert mounted[options[option]].read_bytes() == server_config.LOG_CONFIG.read_bytes()
