"""Runs a build that is killed when the stage named on the command line has done its work.

"Switching" is killed halfway: the pointer has moved, and the old build is not yet cleared.
"""

import os
import signal
import sys
from contextlib import contextmanager

from pers_graph.build import pipeline
from pers_graph.build.switch import switch_to
from pers_graph.localdb.reach import connect
from pers_graph.progress import Progress
from pers_graph.settings import Settings


class Fatal(Progress):
    @contextmanager
    def stage(self, name, total=None):
        with super().stage(name, total) as advance:
            yield advance
        if name == sys.argv[1]:
            os.kill(os.getpid(), signal.SIGKILL)


def switch_and_die(graph, model):
    switch_to(graph, model)
    os.kill(os.getpid(), signal.SIGKILL)


if sys.argv[1] == "Switching":
    pipeline.switch_to = switch_and_die
options = pipeline.BuildOptions()
if sys.argv[1] == "CNN":  # A later build skips these two stages unless their settings have changed.
    options = pipeline.BuildOptions(config={"text": {"steps": 20, "labelled_sentences": 100}})
elif sys.argv[1] == "Ranking model":
    options = pipeline.BuildOptions(config={"ranking": {"retrain_after": 0}})
pipeline.build(Settings(), connect(Settings()), options, Fatal())
