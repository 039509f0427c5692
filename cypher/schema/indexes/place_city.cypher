CREATE INDEX pers_place_city IF NOT EXISTS FOR (n:Place) ON (n.city)
