"""Learns which words the archive uses alike, with subword vectors."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from tempfile import NamedTemporaryFile

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from search.spellings import keys, lexicon

_WORDS_SEEN = 8_000_000  # A small archive is read more times.
_MOST_ROUNDS = 40
_SAMPLING = 1e-4  # Words that are commoner than this share are often skipped.
_LEAST_USES, _MOST_FORMS = 5, 40_000
_COMPARED, _KEPT, _LEAST_ALIKE = 150, 10, 0.5
_SAME_WORD = 72  # How alike two keys may be, of 100. Subword vectors put a word's own spellings first.
_FUNCTION_WORD, _IN_USE, _USES_OF_A_LOST_WORD = 5.8, 2.5, 60


def related(sentences: list[list[str]]) -> Iterator[tuple[str, list[str]]]:
    forms, uses, vectors = _learned(sentences)
    if not forms:
        return
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    loose = keys.loose(forms)
    common = lexicon.commonness(list(map(lexicon.of_any_spelling, keys.plain_of_forms(forms))))
    is_telling = [len(form) > 2 and max(own) < _FUNCTION_WORD for form, own in zip(forms, common, strict=True)]
    # What is offered is a word in use today, or one too common here to be a misreading.
    least = np.array([2 * _LEAST_USES if max(own) >= _IN_USE else _USES_OF_A_LOST_WORD for own in common])
    offered = np.flatnonzero(np.array(is_telling) & (uses >= least))
    candidates = vectors[offered]
    for own in np.flatnonzero(is_telling) if len(offered) else ():
        likeness = candidates @ vectors[own]
        alike = np.flatnonzero(likeness >= _LEAST_ALIKE)
        chosen = [own]
        for other in offered[alike[np.argsort(-likeness[alike])[:_COMPARED]]]:
            if (
                len(chosen) <= _KEPT
                and not any(_is_same_word(loose[other], loose[one]) for one in chosen)
                and not _rhyme(forms[own], forms[other])
            ):
                chosen.append(other)
        yield forms[own], [forms[one] for one in chosen[1:]]


def _learned(sentences: list[list[str]]) -> tuple[list[str], NDArray[np.int64], NDArray[np.float32]]:
    """The commonest forms, how often each is used, and their vectors."""
    import fasttext

    counts = Counter(chain.from_iterable(sentences))
    forms = [form for form, uses in counts.most_common(_MOST_FORMS) if uses >= _LEAST_USES]
    if len(forms) < 2:
        return [], np.zeros(0, np.int64), np.zeros(0, np.float32)
    with NamedTemporaryFile("w", encoding="utf-8") as text:
        text.writelines(" ".join(sentence) + "\n" for sentence in sentences)
        text.flush()
        model = fasttext.train_unsupervised(
            text.name, dim=64, minCount=counts[forms[-1]], minn=4, maxn=5, t=_SAMPLING, lr=0.025, thread=1, verbose=0,
            bucket=min(counts.total() + 1, 200_000), epoch=min(max(_WORDS_SEEN // counts.total(), 2), _MOST_ROUNDS),
        )  # fmt: skip
    return forms, np.array([counts[form] for form in forms]), np.array(list(map(model.get_word_vector, forms)))


def _is_same_word(key: str, other: str) -> bool:
    return key.startswith(other) or other.startswith(key) or fuzz.ratio(key, other) >= _SAME_WORD


def _rhyme(form: str, other: str) -> bool:
    """Shared letters alone bring qvinde near binde. A compound, as sædekorn is of korn, is related."""
    return form[-4:] == other[-4:] and not (form.endswith(other) or other.endswith(form))
