"""How long jobs report their stages."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from pers_graph.terminal import printable

Advance = Callable[[int], None]


class Progress:
    """Times each stage and, when `shown`, draws its bar on standard error."""

    def __init__(self, shown: bool = False) -> None:
        self.seconds: dict[str, float] = {}
        self._console = Console(stderr=True, quiet=not shown, markup=False, highlight=False)

    @contextmanager
    def stage(self, name: str, total: int | None = None) -> Iterator[Advance]:
        """Yield a function to call with each amount of work done. Stages do not nest."""
        columns = (
            bars.TextColumn("{task.description:<22}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
        )
        start = time.perf_counter()
        with bars.Progress(*columns, console=self._console, refresh_per_second=4, redirect_stdout=False) as bar:
            task = bar.add_task(name, total=total)
            yield lambda amount: bar.advance(task, amount)
            bar.update(task, total=1, completed=1)
        self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - start

    def note(self, message: str) -> None:
        self._console.print(printable(message), soft_wrap=True)
