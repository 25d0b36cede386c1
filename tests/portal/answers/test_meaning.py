from random import Random

import pytest

from indexer.masking.acts import Editor
from indexer.meaning import relating, studying, switching
from indexer.work import stages
from search import database
from search.meaning import embedder, passages, scope, vectors
from search.models import Page, RelatedWords
from tests import files
from tests.driving import ingest, reader, run, search
from tests.portal.answers.asking import FIRE, ask, marked


def pages(text, **parameters):
    return [(one["source"], one["page"]) for one in search(text, meaning=1, **parameters)["results"]]


def work():
    while stages.do_some():
        pass


@pytest.mark.parametrize(
    ("question", "number"),
    [(FIRE, 1), ("a poor catch of fish", 2), ("Var elevene analfabeter?", 3), ('en sjuk ko "utan mjölk', 5)],
)
def test_it_finds_a_page_in_other_words_than_its_own(bygd, question, number):
    assert pages(question)[0] == ("bygd", number)


def test_the_passage_is_marked_in_the_text_and_on_the_scan(bygd):
    first = search(FIRE, meaning=1)["results"][0]
    [hit] = first["hits"]
    assert (len(hit["boxes"]), hit["boxes"][0][:2]) == (4, [50, 50])
    assert marked(first["url"]) == hit["match"]
    assert reader().get(first["url"]).text.count('<rect class="hit current"') == 4


@pytest.mark.parametrize("most_compared", [0, 3000])
def test_it_keeps_the_gate_and_the_filters(bygd, monkeypatch, most_compared):
    monkeypatch.setattr(scope, "_MOST_COMPARED", most_compared)
    staff, arson = reader("staff"), "Hvem satte fyr på huset?"
    assert pages(arson, by=staff)[0] == ("brev", 1)
    assert ("brev", 1) not in pages(arson)
    assert pages(arson, source="brev") == pages(arson, periodFrom=1890) == []
    assert pages(arson, by=staff, periodFrom=1890) == pages(arson, by=staff, source="brev") == [("brev", 1)]
    assert {slug for slug, _ in pages(arson, by=staff, kind="avis")} == {"bygd"}


def test_similar_pages_pass_the_gate(bygd):
    def similar(by, path="bygd/pages/1"):
        return by.get(f"/api/v1/sources/{path}/similar")

    assert similar(reader("staff")).json()["results"][0]["source"] == "brev"
    assert sorted(one["page"] for one in similar(reader()).json()["results"]) == [3, 4, 5, 6]
    assert similar(reader(), "brev/pages/1").status_code == 404


def test_a_masked_word_stops_counting_at_once_and_new_pages_follow(bygd, changes, tmp_path):
    fishing = Page.objects.get(source__slug="bygd", number=2)
    before = vectors.of_page(fishing.id).keys()
    for word in ("Sildefiskeriet", "Baadene", "Havet"):
        Editor(fishing, "staff").hide_words(word)
    assert ("bygd", 2) not in pages("a poor catch of fish")
    ingest(files.write(tmp_path / "ny", {"1.xml": files.alto("Torsken kom ind til Kysten i store Stimer")}))
    assert pages("Når kom torsken?")[0] == ("ny", 1), "by its words, before it is embedded"
    work()
    assert pages("a good catch of fish")[0] == ("ny", 1)
    assert vectors.of_page(fishing.id).keys().isdisjoint(before) and vectors.of_page(fishing.id)
    run("remove", "bygd")
    assert database.rows("SELECT count(*) FROM search_passage") == [(2,)]


def test_related_words_are_learned_from_public_pages_and_counted_through_the_gate(bygd, changes, tmp_path, monkeypatch):
    chance = Random(1)
    themes = (
        "rug byg havre hvede ager plov",
        "skib anker mast sejl styrmand matros",
        "salme alter præst degn kirke dåb",
    )
    lines = (" ".join(chance.choices(theme.split(), k=60)) for theme in themes * 12)
    ingest(
        files.write(tmp_path / "ord", {f"{n}.xml": files.alto(one) for n, one in enumerate(lines)}), "--language", "la"
    )
    monkeypatch.setattr(relating, "_SAMPLING", 1)
    assert studying.study_if_due() and not studying.study_if_due()
    related = {one["text"] for one in search("havre", facets=1)["related"]}
    assert {"rug", "hvede"} <= related <= set(themes[0].split())
    RelatedWords.objects.filter(form="havre").update(related=["paasat", "rug"])
    assert search("havre", facets=1)["related"] == [{"text": "rug", "pages": 12}]
    RelatedWords.objects.create(form="paasat", related=["rug"])
    assert search("paasat", facets=1)["related"] == []


def test_it_comes_back_after_a_restore_and_the_portal_is_whole_without_it(bygd, changes):
    vectors.drop()  # As a backup has it.
    switching.resume()
    work()
    assert pages(FIRE)[0] == ("bygd", 1)
    assert run("meaning", "off").status == 0
    assert "/ask/" not in reader().get("/?s=Ild").text
    assert reader().get("/ask/").status_code == reader().get("/?s=Ild&meaning=1").status_code == 404
    assert "not turned on" in ask(status=404)["detail"]


def test_a_model_that_cannot_be_used_is_refused_and_changes_nothing(bygd, tmp_path):
    with pytest.raises(Exception, match="is not a sentence-transformers model"):
        run("meaning", "on", "--model", tmp_path)
    assert vectors.model() == embedder.DEFAULT


def test_passages_cover_the_page_and_a_link_follows_its_words():
    class Words(passages.Document):
        words = whole_words = ()

        def __init__(self, text):
            transcript = files.reading(files.alto(text)).transcript
            self.words, self.whole_words = transcript.words(), passages.whole_words(transcript)

    text = " ".join(f"ord{chr(97 + n % 26)}{chr(97 + n // 26)}{'.' * (n % 41 == 0)}" for n in range(300))
    every = Words(f"Lens-\nmanden {text}").passages()
    assert " ".join(one.text for one in every) == f"Lensmanden {text}"
    assert all(one.text.endswith(".") for one in every[:-1])
    assert passages.at(Words(f"Og saa kom Lens-\nmanden {text}"), every[2].address).text == every[2].text
    assert passages.at(Words(text.replace("ord", "orm")), every[2].address) is None
