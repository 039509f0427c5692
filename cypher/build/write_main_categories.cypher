UNWIND $rows AS row
MATCH (place:Place {id: row[0]})
SET place.main_category = row[1]
