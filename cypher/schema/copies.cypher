// A cluster lists a database once for each server that holds it.
SHOW DATABASES YIELD name, aliases
WHERE name = toLower($database) OR toLower($database) IN aliases
RETURN count(*)
