"""Chooses where torch trains, and in what precision."""

import warnings
from functools import cache

import torch

_HAS_BFLOAT16 = torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()  # type: ignore[no-untyped-call]


@cache
def best_device() -> torch.device:
    """The GPU if a trial product runs on it, else the CPU.

    torch also reports a GPU that it has no kernels for, that is full, or that another process holds alone.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # of an old driver or card, which the trial settles
            if torch.cuda.is_available():
                trial = torch.ones(8, 8, device="cuda")
                (trial @ trial).sum().item()
                return torch.device("cuda")
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError):
        pass
    return torch.device("cpu")


def fast_type(device: torch.device) -> torch.dtype:
    """bfloat16 on a processor that is twice as fast with it."""
    return torch.bfloat16 if device.type == "cpu" and _HAS_BFLOAT16 else torch.float32


def fast_precision(device: torch.device) -> torch.autocast:
    """Inside this context, products run in the device's `fast_type`."""
    return torch.autocast("cpu", torch.bfloat16, enabled=fast_type(device) == torch.bfloat16)
