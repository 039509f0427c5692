// Finds `review` from `id` and `isTip`.
CALL (id, isTip) {
  WITH id WHERE NOT isTip MATCH (review:Review {id: id}) RETURN review
  UNION ALL
  WITH id WHERE isTip MATCH (review:Tip {id: id}) RETURN review
}
