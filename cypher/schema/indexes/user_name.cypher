CREATE INDEX pers_user_name IF NOT EXISTS FOR (n:User) ON (n.name)
