from fnmatch import fnmatchcase
from random import Random

from rapidfuzz.distance import OSA

from search.gate import PUBLIC
from search.models import Spelling
from search.spellings import vocabulary
from tests import files
from tests.driving import ingest, search


def test_look_ups_through_the_index_give_what_a_search_of_every_form_would(archive, tmp_path):
    chance = Random(1)
    forms = sorted({"".join(chance.choices("abøж", k=chance.randint(1, 6))) for _ in range(1500)})
    public, closed = forms[::2], forms[1::2]
    ingest(files.write(tmp_path / "a", {"1.xml": files.alto("\n".join(public))}), "--language", "no")
    ingest(
        files.write(tmp_path / "b", {"1.xml": files.alto("\n".join(closed))}), "--language", "no", "--access", "staff"
    )
    for word in chance.sample(forms, 60):
        assert vocabulary.within(word, 1, PUBLIC, 999) == [one for one in public if OSA.distance(word, one) <= 1], word
        patterns = [f"{word:a<3}*", f"{word:a<3.3}?b*"]
        fitting = [one for one in public if any(fnmatchcase(one, pattern) for pattern in patterns)]
        assert vocabulary.like(patterns, PUBLIC, 999) == fitting, word
    beginning = [one for one in public if one.startswith("ab")]
    assert search("ab*", exact=1)["results"][0]["hit_count"] == len(beginning) > 16


def test_indexing_a_page_again_makes_its_words_no_commoner(archive, tmp_path):
    def counts():
        return dict(Spelling.objects.values_list("form", "pages"))

    folder = files.write(tmp_path / "a", {"1.xml": files.alto("Ole Kiobenhaun")})
    ingest(folder, "--language", "la", "--access", "staff")
    ingest(folder, "--access", "public")
    assert counts() == {"ole": 1, "kiobenhaun": 1}
    ingest(folder, "--title", "Ny")
    ingest(files.write(folder, {"1.xml": files.alto("Ole Olsen Kiobenhaun")}))
    assert counts() == {"ole": 1, "olsen": 1, "kiobenhaun": 1}
