from contextlib import contextmanager

from pers_graph.progress import Progress


class At(Progress):
    """Runs an action as a stage begins."""

    def __init__(self, actions):
        super().__init__()
        self.actions = actions

    @contextmanager
    def stage(self, name, total=None):
        self.actions.pop(name, lambda: None)()
        with super().stage(name, total) as advance:
            yield advance
