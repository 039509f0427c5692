"""The time of a wish with its evidence, in process, on the build in PERS_HOME.

    python benchmarks/wishes.py [WISHES]

WISHES is a file with one wish a line. The first round meets each wish for the first time.
"""

import sys
import time
from pathlib import Path

import numpy as np
import psutil

from pers_graph import Pers

WISHES = [
    *("carbonara", "dumplings", "oysters and champagne", "a rooftop view", "live music", "gluten free pancakes"),
    *("quiet sushi for a date", "Asian but not sushi", "somewhere to work on my laptop", "cheap tacos late at night"),
    *("vegetarain curry", "a patio, not too loud", "ramen or pho", "a birthday dinner for a large group"),
]
WARM_UP, ROUNDS = "fresh bread", 5
REGULARS = "MATCH (user:User) WHERE COUNT { (user)-[:WROTE]->() } >= 5 RETURN user.id AS id ORDER BY id LIMIT $count"


def main() -> None:
    wishes = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines() if sys.argv[1:] else WISHES
    with Pers.open() as pers:
        users = [row["id"] for row in pers.query(REGULARS, count=ROUNDS * len(wishes))]
        for user in users:
            pers.recommend(user, want=WARM_UP)
        asking = {
            "a user": lambda turn, wish: pers.recommend(users[turn % len(users)], want=wish),
            "someone new": lambda _, wish: pers.recommend_new(want=wish),
        }
        for who, ask in asking.items():
            spent, evidence = [], []
            for turn, wish in enumerate(wishes * ROUNDS):
                began = time.perf_counter()
                answer = ask(turn, wish)
                spent.append(1000 * (time.perf_counter() - began))
                evidence += [each for item in answer.items for each in item.evidence if each.people]
            first, (median, slow) = np.median(spent[: len(wishes)]), np.percentile(spent, [50, 95])
            quoted = np.mean([each.quote is not None for each in evidence])
            print(f"{who}: median {median:.1f} ms (first round {first:.1f}), 95% {slow:.1f} ms, {quoted:.0%} quoted")
    print(f"memory: {psutil.Process().memory_info().rss / 2**20:.0f} MiB")


if __name__ == "__main__":
    main()
