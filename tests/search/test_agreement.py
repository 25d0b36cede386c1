"""OpenSearch says which pages and the row says where: the two must agree."""

import random

from search import hits, parsing, searching
from search.gate import PUBLIC
from search.models import Text
from search.retrieval import Filters, Window, find_pages
from tests import files
from tests.driving import ingest

WORDS = ["ole", "Ole,", "får", "far", "fa", "r", "ſo", "so", "og", "Nord", "nord-ole", "—", "a|b", "~far", "1883", "Ås"]
WORDS += ["Mons", "Datter", "Olle"]
ENDINGS = ["", "", "", "-", "¬", "⸗"]


def random_page(chance):
    def lines(most):
        words = (" ".join(chance.choices(WORDS, k=chance.randint(1, 3))) for _ in range(chance.randint(1, most)))
        return "\n".join(line + chance.choice(ENDINGS) for line in words)

    other = files.equiv(" ".join(chance.choices(WORDS, k=chance.randint(1, 4))), 'index="2"')
    alternative = f"<TextRegion>{files.text_line(lines(1), inside=other)}</TextRegion>"
    parts = [files.region(lines(4)), files.table([lines(3), lines(1)], [lines(2)]), alternative]
    return files.page_of("".join(chance.sample(parts, chance.randint(1, 3))))


def random_query(chance):
    vocabulary = [word for word in WORDS if word.isalnum()] + ["oleole", "farog", "nordole", "as", "monsdatter", "fa*"]

    def words(least, most):
        return " ".join(chance.choices(vocabulary, k=chance.randint(least, most)))

    def term():
        return chance.choice([words(1, 1), f'"{words(2, 3)}"', f'"{words(2, 3)}"~{chance.choice([0, 1, 3, 40])}'])

    return chance.choice(["{}", "{}", "{} {}", "{} OR {}", "{} -{}", "({} {}) OR {}"]).format(term(), term(), term())


def test_every_page_returned_has_a_hit_and_none_with_a_hit_is_missed(archive, tmp_path):
    chance = random.Random(2)
    ingest(files.write(tmp_path, {f"{n}.xml": random_page(chance) for n in range(250)}), "--language", "no")
    tokens = {page_id: bytes(own) for page_id, own in Text.objects.values_list("page", "tokens")}
    answered = 0
    for _ in range(700):
        typed = random_query(chance)
        search = searching.of(parsing.parse(typed), PUBLIC, searching.Choices(is_exact=chance.random() < 0.5))
        finder = hits.Finder(search)
        by_row = {page_id for page_id, own in tokens.items() if finder.find(own)[0]}
        assert set(find_pages(search, Filters(), PUBLIC.gate(), Window(1000)).page_ids) == by_row, typed
        answered += bool(by_row)
    assert answered > 400
