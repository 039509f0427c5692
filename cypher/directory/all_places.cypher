MATCH (place:Place)
// include directory/row
