"""Keeps a review from being quoted, without deleting it."""

from pers_graph.edits.editor import Edit, Editor
from pers_graph.errors import unknown


def set_quote_blocked(editor: Editor, review_id: str, blocked: bool) -> None:
    def mark(edit: Edit) -> None:
        review = edit.find(review=review_id)["review"]
        if review is None or review["source"] is None:
            raise unknown("review", review_id)
        edit.transaction.write("edit/block_quote" if blocked else "edit/unblock_quote", id=review_id)
        edit.changed([review["place"]])

    editor.run(mark)
