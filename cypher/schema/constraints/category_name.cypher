CREATE CONSTRAINT pers_category_name IF NOT EXISTS FOR (n:Category) REQUIRE n.name IS UNIQUE
