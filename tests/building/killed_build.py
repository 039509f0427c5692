"""Runs a build that is killed when the stage named on the command line has done its work."""

import os
import signal
import sys
from contextlib import contextmanager

from pers_graph.building.pipeline import Options, build
from pers_graph.graph.connection import connect
from pers_graph.progress import Progress
from pers_graph.settings import Settings


class Fatal(Progress):
    @contextmanager
    def stage(self, name, total=None):
        with super().stage(name, total) as advance:
            yield advance
        if name == sys.argv[1]:
            os.kill(os.getpid(), signal.SIGKILL)


build(Settings(), connect(Settings()), Options(), Fatal())
