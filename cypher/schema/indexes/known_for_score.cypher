CREATE INDEX pers_known_for_score IF NOT EXISTS FOR ()-[e:KNOWN_FOR]-() ON (e.aspect, e.score)
