"""Erases a user, a review or a place for good."""

from pers_graph.edits.editor import Edit, Editor
from pers_graph.errors import unknown
from pers_graph.graph import erasing, erasure_journal
from pers_graph.graph.erased import Kind
from pers_graph.graph.place_changes import note_changed


def erase(editor: Editor, kind: Kind, node_id: str) -> None:
    from pers_graph.loading.scratch import clear_abandoned

    def delete(edit: Edit) -> erasing.Erasure:
        target = erasing.find_erasable(edit.transaction, kind, node_id)
        if target is None:
            raise unknown(kind, node_id)
        erasure = erasing.erase(edit.transaction, target)
        if kind == "place":
            note_changed(edit.transaction, [node_id])
        else:
            edit.changed(target.place_ids, [target.texts[0].author] if kind == "review" else [])
        return erasure

    erasure_journal.note(editor.graph, editor.run(delete))
    clear_abandoned(editor.graph.home)
