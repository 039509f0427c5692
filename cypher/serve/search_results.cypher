WITH place, km, known.reason AS reason, null AS build
RETURN
  // include serve/place_evidence
  AS found, round(km, 2) AS km, reason
