"""The driver's types that the rest of PERS meets, so that nothing else imports the driver."""

from neo4j import Record
from neo4j.spatial import WGS84Point

__all__ = ["Record", "point"]


def point(lat: float | None, lon: float | None) -> WGS84Point | None:
    """A location as a query's parameter, or None if it is not known."""
    return None if lat is None or lon is None else WGS84Point((lon, lat))
