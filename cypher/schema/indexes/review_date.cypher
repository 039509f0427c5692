CREATE INDEX pers_review_date IF NOT EXISTS FOR (n:Review) ON (n.date)
