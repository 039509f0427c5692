CREATE INDEX pers_place_name IF NOT EXISTS FOR (n:Place) ON (n.name)
