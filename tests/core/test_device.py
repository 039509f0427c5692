import pytest
import torch

from pers_graph.device import best_device


def test_a_gpu_that_cannot_run_is_passed_over(monkeypatch):
    def no_kernels(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernels)
    assert best_device.__wrapped__().type == "cpu"


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_a_gpu_that_is_reported_but_absent_is_passed_over(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert best_device.__wrapped__().type == "cpu"
