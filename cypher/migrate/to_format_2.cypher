// Format 1 did not record who closed a place. Taking each closure for an edit never sends anyone to a shut door.
CALL () { MATCH (place:Place {open: false}) WHERE place.source IS NOT NULL SET place.edited = ['open'] }
CALL () {
  MATCH (category:Category)
  WHERE keys(category) = ['name'] AND EXISTS { (category)<-[:IN_CATEGORY]-(place:Place WHERE place.source IS NOT NULL) }
  SET category.derived = true
}
MATCH (marker:PERS)
SET marker.format = 2
