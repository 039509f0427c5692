"""What was deleted stays deleted: an Erased node remembers a digest of its id, and nothing else."""

import hashlib
from typing import Literal


def erased_key(kind: Literal["user", "review"], node_id: str) -> str:
    return hashlib.sha256(f"{kind}:{node_id}".encode()).hexdigest()
