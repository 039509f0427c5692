MATCH (category:Category {derived: true}) WHERE NOT EXISTS { (category)--() }
DELETE category
