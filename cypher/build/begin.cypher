MATCH (marker:PERS)
SET marker.building = $id
CREATE (:Build {id: $id, derived: true, started: datetime(), reviews_then: $reviews, turnover_then: marker.turnover})
