"""What users say of their own tastes."""

from pers_graph import limits
from pers_graph.edits.editor import Edit, Editor
from pers_graph.errors import foreign_user, unknown
from pers_graph.events import Preferences
from pers_graph.graph.events import find_obstacles
from pers_graph.graph.history import API_SOURCE


def set_preferences(editor: Editor, user_id: str, stated: Preferences) -> None:
    limits.check_id("user_id", user_id)
    likes, cares = list(stated.likes), list(dict.fromkeys(stated.cares))

    def store(edit: Edit) -> None:
        obstacles = find_obstacles(edit.transaction, [user_id], likes)
        if obstacles.unknown_places:
            raise unknown("place", min(obstacles.unknown_places))
        if obstacles.foreign_users:
            raise foreign_user(user_id)
        edit.transaction.write("edit/set_preferences", user=user_id, source=API_SOURCE, likes=likes, cares=cares)
        edit.drop_list(user_id)

    editor.run(store)
