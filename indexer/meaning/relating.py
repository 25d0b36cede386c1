"""Learns which words the archive uses alike, with subword vectors."""

from collections.abc import Iterator

import numpy as np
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
    from gensim.models import FastText

    size = sum(map(len, sentences))
    model = FastText(
        vector_size=64, sg=1, min_count=_LEAST_USES, max_final_vocab=_MOST_FORMS, min_n=4, max_n=5, sample=_SAMPLING,
        bucket=min(size + 1, 200_000), workers=1,
    )  # fmt: skip
    model.build_vocab(sentences)
    if not (forms := model.wv.index_to_key):
        return
    model.train(sentences, total_examples=len(sentences), epochs=min(max(_WORDS_SEEN // size, 2), _MOST_ROUNDS))
    vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    loose = keys.loose(forms)
    common = lexicon.commonness(list(map(lexicon.of_any_spelling, keys.plain_of_forms(forms))))
    is_telling = [len(form) > 2 and max(own) < _FUNCTION_WORD for form, own in zip(forms, common, strict=True)]
    uses = np.array([model.wv.get_vecattr(form, "count") for form in forms])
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


def _is_same_word(key: str, other: str) -> bool:
    return key.startswith(other) or other.startswith(key) or fuzz.ratio(key, other) >= _SAME_WORD


def _rhyme(form: str, other: str) -> bool:
    """Shared letters alone bring qvinde near binde. A compound, as sædekorn is of korn, is related."""
    return form[-4:] == other[-4:] and not (form.endswith(other) or other.endswith(form))
