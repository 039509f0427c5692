UNWIND $places AS row
MATCH (:Place {id: row[0]})-[quote:QUOTES {build: $build, about: $about}]->()
WHERE [quote.subject, quote.praise] IN row[1]
DELETE quote
