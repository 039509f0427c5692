"""Erases a user, a review or a place for good."""

from pers_graph.edits.editor import Edit, Editor
from pers_graph.errors import unknown
from pers_graph.graph import erasing, erasure_journal
from pers_graph.graph.erased import Kind
from pers_graph.graph.place_changes import note_changed


def erase(editor: Editor, kind: Kind, node_id: str) -> None:
    from pers_graph.graph.corpus_file import forget
    from pers_graph.loading.scratch import clear_abandoned

    # Reading and hashing a busy user's texts takes long, so it is done before the lock is taken.
    found = erasing.find_erasable(editor.graph, kind, node_id)
    prepared = erasing.erasure_of(editor.graph, found) if found else None

    def delete(edit: Edit) -> erasing.Erasure:
        target, erasure = found, prepared
        if target is None or erasure is None or not erasing.is_unchanged(edit.transaction, target):
            if (target := erasing.find_erasable(edit.transaction, kind, node_id)) is None:
                raise unknown(kind, node_id)
            erasure = erasing.erasure_of(edit.transaction, target)
        erasing.delete(edit.transaction, target)
        erasing.record(edit.transaction, [erasure])
        if kind == "place":
            note_changed(edit.transaction, [node_id])
        else:
            edit.changed(target.place_ids, target.texts[0].author if kind == "review" else None)
        return erasure

    def leave_no_copy(erasure: erasing.Erasure) -> None:
        erasure_journal.note(editor.graph, erasure)
        forget(editor.models.builds, kind, [node_id])
        clear_abandoned(editor.graph.home)

    editor.run(delete, leave_no_copy)
