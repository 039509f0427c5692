DROP INDEX pers_review_date IF EXISTS
