"""The yardstick of serving.py: a Flask route that makes one Bolt read of ten edges."""

import os

import neo4j
from flask import Flask

TEN_EDGES = """
MATCH (:User {id: $id})-[edge:RECOMMENDED]->(place) WITH edge, place LIMIT 10
RETURN collect({place_id: place.id, rank: edge.rank, score: edge.score}) AS items
"""
app = Flask(__name__)
DATABASE = os.environ["NEO4J_DATABASE"]
driver = neo4j.GraphDatabase.driver(
    os.environ["NEO4J_URI"], auth=(os.environ["NEO4J_USERNAME"], os.environ["NEO4J_PASSWORD"])
)


@app.get("/<path:user_id>")
def edges(user_id: str) -> dict[str, object]:
    with driver.session(database=DATABASE) as session:
        return session.run(TEN_EDGES, id=user_id).data()[0]
