"""Makes made.tar.xz: a home, its backup and its dumps. Run it with the Python of an install of commit 760bb87.

They hold what that release wrote, less the text model's weights, which are 33 MB. The home also lacks its logs, and
the settings and links to jars that each start makes again.
"""

import datetime as dt
import json
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from pers_graph import Pers
from pers_graph.loaders.town import write_town
from pers_graph.localdb.server import free_port

HERE = Path(__file__).resolve().parent
WEIGHTS = "reader.safetensors"
REMADE = ("neo4j/lib", "neo4j/plugins", "neo4j/logs", "neo4j/conf", "neo4j/run")
CLUB = """review_id,user_id,place_id,stars,date,text
1,ann,p1,5,2023-03-01,The soup was wonderful.
2,bob,p1,2,2023-03-02,The waiter was rude.
3,cy,p2,4,2023-03-03,Good coffee and fair prices.
4,bob,p2,many,2023-03-04,The quince tart was stale.
"""


def fill(pers):
    pers.load("yelp", "town")
    pers.load("csv", "club.csv", prefix="club:", attach=True)
    pers.build()
    pers.add_place("Kettle & Crumb", place_id="kettle", city="Marl", lat=41.0, lon=-101.0, categories=["Cafes"])
    pers.add_review("newcomer", "kettle", "The scones are delicious.", stars=5, date=dt.date(2024, 1, 2))
    pers.add_review(None, "p3", stars=4, date=dt.date(2024, 1, 3))
    pers.set_open("p4", False)
    pers.set_interest("u1", "p5", False)
    pers.delete_user("u2")
    pers.delete_user("u3")
    pers.delete_user("club:bob")
    pers.delete_review(pers.query("MATCH (:User {id: 'u4'})-[:WROTE]->(r:Review) RETURN min(r.id) AS id")[0]["id"])
    pers.add_review("u3", "p1", "Back again, and the bread is great.", stars=5, date=dt.date(2024, 1, 4))


def facts(pers):
    """What the graph held, as that release read it."""
    return {name: pers.query(query) for name, query in json.loads((HERE / "facts.json").read_text()).items()}


def pack(target, folders):
    def kept(member):
        left_out = member.name.endswith(WEIGHTS) or member.name.removeprefix("home/") in REMADE
        return None if left_out else member

    with tarfile.open(target, "w:xz", preset=9) as archive:
        for folder in folders:
            archive.add(folder, folder.name, filter=kept)


def main(scratch):
    home, dumps = scratch / "home", scratch / "dumps"
    ports = {"PERS_BOLT_PORT": str(free_port()), "PERS_HTTP_PORT": str(free_port())}
    os.environ.update(ports, PERS_HOME=str(home), NEO4J_PASSWORD="only-for-tests")
    write_town(dumps / "town", reviews=150, places=12, users=20)
    (dumps / "club.csv").write_text(CLUB)
    os.chdir(dumps)
    command = [sys.executable, "-m", "pers_graph", "db"]
    try:
        with Pers.open() as pers:
            fill(pers)
            (dumps / "held.json").write_text(json.dumps(facts(pers)))
        subprocess.run([*command, "backup", scratch / "whole.zip"], check=True)
    finally:
        subprocess.run([*command, "stop"], check=True)
    with zipfile.ZipFile(scratch / "whole.zip") as whole, zipfile.ZipFile(dumps / "backup.zip", "w") as backup:
        for member in whole.infolist():
            if not member.filename.endswith(WEIGHTS):
                backup.writestr(member, whole.read(member))
    pack(HERE / "made.tar.xz", [home, dumps])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
