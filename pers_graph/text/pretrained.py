"""Fetches and opens Hugging Face models. It imports torch, so serving never imports it."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import transformers
from huggingface_hub import hf_hub_download, snapshot_download
from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

from pers_graph.device import best_device
from pers_graph.downloads import fetch_once, file_digest
from pers_graph.errors import BadInput, Unavailable

# Only safetensors: weights in the older format are pickles, which can run code.
_MODEL_FILES = ["config.json", "model*.safetensors*", "*token*", "vocab.*", "merges.txt", "*.model"]


@dataclass(frozen=True)
class Pretrained:
    name: str  # on the hub, or a folder
    revision: str = "main"
    sha256: Mapping[str, str] = field(default_factory=dict)  # if given, exactly these files are fetched


def open_pretrained(model: Pretrained, cache: Path, kind: Any = transformers.AutoModel) -> tuple[Any, Any]:
    """The tokenizer, and the network as an instance of `kind`, on the best device and ready for inference."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    is_own = not model.sha256 and Path(model.name).is_dir()
    folder = Path(model.name) if is_own else _fetch(model, cache)
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True, trust_remote_code=False)
        network = kind.from_pretrained(folder, use_safetensors=True, dtype="float32", trust_remote_code=False)
    except Exception as error:  # The formats' parsers share no narrower class.
        needs = "It must be a model that transformers reads, with safetensors weights."
        if is_own:
            raise BadInput(f"Cannot open the model in {folder}: {error}\n{needs}") from error
        shutil.rmtree(folder, ignore_errors=True)
        raise Unavailable(
            f"Cannot open the model {model.name}: {error}\n{needs} Its files were removed, so a new run fetches them."
        ) from error
    return tokenizer, network.to(best_device()).eval()


def _fetch(model: Pretrained, cache: Path) -> Path:
    """The model's folder in the cache. A pinned file that has been damaged there is fetched again."""

    def download(scratch: Path) -> Path:
        folder = scratch / "model"
        with disable_progress_bars():
            for name in model.sha256:
                hf_hub_download(model.name, name, revision=model.revision, local_dir=folder)
            if not model.sha256:
                snapshot_download(model.name, revision=model.revision, local_dir=folder, allow_patterns=_MODEL_FILES)
        if wrong := _wrong_files(model, folder):
            raise ValueError(f"{wrong[0]} does not match its pinned checksum")
        return folder

    target = cache / "models" / quote(f"{model.name}@{model.revision}", safe="@")
    if target.exists() and _wrong_files(model, target):
        shutil.rmtree(target, ignore_errors=True)
    return fetch_once(target, f"{model.name} from Hugging Face (HF_ENDPOINT can name a mirror)", download)


def _wrong_files(model: Pretrained, folder: Path) -> list[str]:
    return [
        name
        for name, sha256 in model.sha256.items()
        if not (folder / name).is_file() or file_digest(folder / name) != sha256
    ]
