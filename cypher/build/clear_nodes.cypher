CALL () { MATCH (cluster:Cluster) WHERE cluster.build IN $builds DETACH DELETE cluster }
CALL () { MATCH (term:Term {derived: true}) WHERE NOT (term)--() DELETE term }
CALL () { MATCH (aspect:Aspect {derived: true}) WHERE NOT aspect.name IN $aspects AND NOT (aspect)--() DELETE aspect }
CALL () { MATCH (build:Build) WHERE build.id IN $builds DELETE build }
