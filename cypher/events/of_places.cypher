UNWIND $ids AS id
MATCH (place:Place {id: id})<-[edge:INTERACTED]-(user)
// include events/columns
