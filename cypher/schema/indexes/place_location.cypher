CREATE POINT INDEX pers_place_location IF NOT EXISTS FOR (n:Place) ON (n.location)
