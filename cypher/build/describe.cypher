MATCH (build:Build {id: $id})
SET build += $facts
