"""Gives a text its vector. The model is fetched once for all homes, and loaded by a process when it first needs it."""

import fcntl
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from threading import Lock

import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Vector = NDArray[np.float32]
_UNRELATED = (
    "Hvor mange egg legger en ugle?",
    "Toget til Aarhus er forsinket i dag.",
    "Han spelar fiol i en orkester.",
    "The soup needs more salt.",
    "Renten på lånet ble satt opp.",
    "Vulkanen gik i udbrud om natten.",
)
_OBSCURE = "blomp skarv trule gnisk vanke mörda plett runge dask ylve fnugg kvalm sporg hemle tinke brusa"
_UNKNOWN = 0.85
_loading = Lock()


class Unavailable(Exception):
    """The model cannot be had, explained for the operator."""


aside = ThreadPoolExecutor(4)
"""The model needs no interpreter lock, so a question is embedded here while its spellings are looked up."""


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self._about = json.loads((folder / "about.json").read_bytes())
        self._words, self._places = np.load(folder / "words.npy", mmap_mode="r"), np.load(folder / "places.npy")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._truncation = Truncation(max_length=self._about["longest"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Each worker has a core of its own, and a question must not take them all.
        self._layers = onnxruntime.InferenceSession(folder / "layers.onnx", options, ["CPUExecutionProvider"])
        self.width: int = self._words.shape[1]
        unrelated = np.array(list(map(self.question, _UNRELATED))) @ np.array(list(map(self.passage, _UNRELATED))).T
        self._floor = float(unrelated[~np.eye(len(_UNRELATED), dtype=bool)].mean())
        obscure = np.sum(list(map(self.question, _OBSCURE.split())), axis=0)
        self._unknown_word = obscure / np.linalg.norm(obscure)

    def question(self, text: str) -> Vector:
        return self._vector(self._about["before_question"] + text)

    def passage(self, text: str) -> Vector:
        return self._vector(self._about["before_passage"] + text)

    def word(self, text: str) -> Vector | None:
        """None if the model does not know it. Such words all get much the same vector."""
        vector = self.question(text)
        return vector if self.likeness(float(vector @ self._unknown_word)) <= _UNKNOWN else None

    def likeness(self, cosine: float) -> float:
        """From 0 for unrelated texts to 1, whatever part of the scale this model uses."""
        return (cosine - self._floor) / (1 - self._floor)

    def _vector(self, text: str) -> Vector:
        ids = self._tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=self._truncation).ids
        [[tokens]] = self._layers.run(None, {"tokens": (self._words[ids] + self._places[: len(ids)])[None]})
        pooled = tokens[0] if self._about["takes_first"] else tokens.mean(axis=0)
        unit: Vector = pooled / np.linalg.norm(pooled)
        return unit


def load(name: str) -> Embedder:
    """It fetches nothing, so a reader never waits for that."""
    with _loading:
        return _loaded(name)


def prepare(name: str) -> Embedder:
    folder = _folder(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            _convert(name, folder)
    return load(name)


@lru_cache(maxsize=1)
def _loaded(name: str) -> Embedder:
    if not _folder(name).exists():
        raise Unavailable(f"This machine has not fetched {name}. Run `meaning on` here too.")
    try:
        return Embedder(_folder(name))
    except ImportError as error:
        raise _not_installed() from error


def _convert(name: str, folder: Path) -> None:
    try:
        from search.meaning import converting
    except ImportError as error:
        raise _not_installed() from error
    shutil.rmtree(draft := folder.with_suffix(".part"), ignore_errors=True)
    draft.mkdir()
    try:
        (draft / "about.json").write_text(json.dumps(converting.convert(name, draft)))
    except Exception as error:  # The hub and the model's libraries share no kind of error.
        shutil.rmtree(draft)
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Unavailable(f"The model {name} cannot be used: {cause}.") from error
    draft.rename(folder)


def _not_installed() -> Unavailable:
    return Unavailable(
        "Search by meaning needs more packages. Use `bin/run meaning on`, or from a checkout: pip install '.[meaning]'"
    )


def _folder(name: str) -> Path:
    root: Path = settings.LEXICON_ROOT
    return root / "meaning" / xxh3_64_hexdigest(name.encode())
