import shutil
from dataclasses import replace

import pytest
import transformers

from pers_graph.downloads import file_digest
from pers_graph.errors import BadInput, Unavailable
from pers_graph.text import pretrained
from pers_graph.text.pretrained import Pretrained, open_pretrained


class Hub:
    """Serves one tiny model from a folder, and can spoil its weights on the way."""

    def __init__(self, folder):
        self.folder, self.fault, self.requests = folder, None, 0
        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "good", "food"]
        transformers.BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(folder)
        shape = transformers.BertConfig(
            vocab_size=len(words), hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8
        )
        transformers.BertModel(shape).save_pretrained(folder)
        self.pinned = Pretrained("some/model", "1", {path.name: file_digest(path) for path in folder.iterdir()})

    def file(self, _model, name, *, local_dir, **_):
        self.requests += 1
        local_dir.mkdir(exist_ok=True)
        shutil.copy(self.folder / name, local_dir)
        if name == "model.safetensors" and self.fault:
            (local_dir / name).write_bytes((self.folder / name).read_bytes()[:-100])
            if self.fault == "dropped":
                raise RuntimeError("peer closed connection")

    def snapshot(self, model, *, local_dir, **_):
        for name in self.pinned.sha256:
            self.file(model, name, local_dir=local_dir)


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    hub = Hub(tmp_path_factory.mktemp("hub"))
    monkeypatch.setattr(pretrained, "hf_hub_download", hub.file)
    monkeypatch.setattr(pretrained, "snapshot_download", hub.snapshot)
    return hub


@pytest.mark.parametrize("pinned", [True, False])
@pytest.mark.parametrize("fault", ["dropped", "cut"])
def test_a_bad_download_is_named_and_not_kept(hub, tmp_path, fault, pinned):
    model = hub.pinned if pinned else replace(hub.pinned, sha256={})
    hub.fault = fault
    with pytest.raises(Unavailable, match="some/model"):
        open_pretrained(model, tmp_path)
    assert not list(tmp_path.rglob("*.safetensors"))
    hub.fault = None
    tokenizer, _ = open_pretrained(model, tmp_path)
    assert tokenizer.tokenize("Good food") == ["good", "food"]


def test_a_cached_model_is_fetched_again_only_if_damaged(hub, tmp_path):
    open_pretrained(hub.pinned, tmp_path)
    hub.requests = 0
    open_pretrained(hub.pinned, tmp_path)
    assert hub.requests == 0
    (weights,) = tmp_path.rglob("*.safetensors")
    weights.write_bytes(weights.read_bytes()[:-4] + b"oops")
    open_pretrained(hub.pinned, tmp_path)
    assert file_digest(weights) == hub.pinned.sha256[weights.name]


def test_a_folder_of_the_users_is_opened_and_never_removed(hub, tmp_path):
    assert open_pretrained(Pretrained(str(hub.folder)), tmp_path)[1].config.hidden_size == 8
    (hub.folder / "model.safetensors").write_bytes(b"nonsense")
    with pytest.raises(BadInput, match="safetensors"):
        open_pretrained(Pretrained(str(hub.folder)), tmp_path)
    assert (hub.folder / "config.json").exists()
