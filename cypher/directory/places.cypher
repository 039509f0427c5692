UNWIND $ids AS id
MATCH (place:Place {id: id})
// include directory/row
