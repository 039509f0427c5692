import gc
import time
from functools import partial

import pytest

from pers_graph.bulk import in_background, seldom_collecting


def test_calls_made_one_at_once_keep_their_order_and_are_all_done_on_leaving():
    done = []

    def note(number):
        time.sleep(0.01 * (3 - number))
        done.append(number)

    with in_background() as start:
        for number in range(3):
            start(partial(note, number))
    assert done == [0, 1, 2]


@pytest.mark.parametrize("later_calls", [0, 5])
def test_a_failure_in_the_background_is_raised(later_calls):
    with pytest.raises(ZeroDivisionError), in_background(2) as start:
        start(lambda: 1 / 0)
        for _ in range(later_calls):
            start(lambda: None)


def test_overlapping_jobs_leave_the_collector_as_it_was():
    usual, first, second = gc.get_threshold(), seldom_collecting(), seldom_collecting()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold() > usual
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual
