import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.test import override_settings

from indexer.analysis import fetching
from indexer.analysis.recognising import ModelUnavailable, recognise


def marked(text, language):
    [found] = recognise([text], language)
    for entity in reversed(found):
        text = f"{text[: entity.start]}[{text[entity.start : entity.end]}|{entity.type}]{text[entity.end :]}"
    return text


def unmarked(text):
    return "".join(part.rpartition("|")[0] or part for part in text.replace("]", "[").split("["))


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("no", "[Kari Nordmann|person] flyttet fra [Bergen|place] for å jobbe i [Statoil|organisation]."),
        ("no", "Brevet kom fra [Gjerdrum likningskontor|organisation] og gjaldt [gnr. 4 bnr. 2|holding]."),
        ("no", "Enken [Guri Tollefsdatter|person] paa Gaarden [Tveit|place] døde [den 3die Mai 1871|date]."),
        ("no", "Af [Qvindherreds Thinglag|place] mødte Ingen, og to Tønder Havre bleve solgte."),
        ("da", "Igaar læste jeg [Holberg|person]s Comedier hos Hr. Pastor [Bruun|person] i [Kjøbenhavn|place]."),
        ("da", "Faddere vare Smeden [Jacob Due|person] [Karen Rasmusdatter|person] af [Aarhuus|place]."),
        ("sv", "I går afreste [handlanden Erik Ekman|person] till [Götheborg|place], hwarest han bor."),
        ("no", "[Ole Olsen|person]\n[Hans Hansen|person]"),
        ("no", "Det gjelder [Ole Olsen|person] █████ i [Bergen|place]."),
    ],
)
def test_names_are_found(services, language, expected):
    assert marked(unmarked(expected), language) == expected


def test_texts_without_words(services):
    assert recognise(["", " \n", "12 ; █"], "da") == [[], [], []]


def test_two_threads_get_what_one_would(services):
    from django.db import connection

    def in_a_thread(text):
        try:
            return marked(text, "no")
        finally:
            connection.close()

    texts = [f"Ole Olsen reiste til Bergen med {number} sauer." for number in range(8)]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(in_a_thread, texts)) == [marked(text, "no") for text in texts]


def test_a_download_with_the_wrong_checksum_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "urlopen", lambda *_, **__: io.BytesIO(b"something else"))
    with override_settings(LEXICON_ROOT=tmp_path), pytest.raises(ModelUnavailable, match="checksum"):
        fetching.pipeline("da")
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_a_model_that_cannot_be_loaded_names_the_setting(tmp_path):
    with override_settings(ENTITY_MODEL=str(tmp_path)), pytest.raises(ModelUnavailable, match="KILDESOK_ENTITY_MODEL"):
        recognise(["Ole Olsen"], "no")
