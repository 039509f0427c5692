// A node that has changed again stays marked. Events do not take the write lock, so the node's own is taken first.
CALL () {
  UNWIND $places AS row MATCH (node:Place {id: row[0]}) RETURN node, row
  UNION ALL
  UNWIND $users AS row MATCH (node:User {id: row[0]}) RETURN node, row
}
SET node.revision = node.revision
WITH node, row WHERE node.revision = row[1]
REMOVE node:PERSChanged:PERSActive
