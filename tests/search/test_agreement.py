"""OpenSearch says which pages and the row says where: the two must agree."""

import random

from search import hits, query
from search.gate import PUBLIC
from search.models import Text
from search.retrieval import Filters, find_pages
from tests import files
from tests.driving import ingest

WORDS = ["ole", "Ole,", "får", "far", "fa", "r", "ſo", "so", "og", "Nord", "nord-ole", "—", "a|b", "~far", "1883", "Ås"]
ENDINGS = ["", "", "", "-", "¬", "⸗"]


def random_page(chance):
    def lines(most):
        words = (" ".join(chance.choices(WORDS, k=chance.randint(1, 3))) for _ in range(chance.randint(1, most)))
        return "\n".join(line + chance.choice(ENDINGS) for line in words)

    other = files.equiv(" ".join(chance.choices(WORDS, k=chance.randint(1, 4))), 'index="2"')
    alternative = f"<TextRegion>{files.text_line(lines(1), inside=other)}</TextRegion>"
    parts = [files.region(lines(4)), files.table([lines(3), lines(1)], [lines(2)]), alternative]
    return files.page_of("".join(chance.sample(parts, chance.randint(1, 3))))


def test_every_page_returned_has_a_hit_and_none_with_a_hit_is_missed(archive, tmp_path):
    chance = random.Random(2)
    ingest(files.write(tmp_path, {f"{n}.xml": random_page(chance) for n in range(250)}), "--language", "no")
    page_ids, tokens = zip(*Text.objects.values_list("page", "tokens"), strict=True)
    vocabulary = [word for word in WORDS if word != "—"] + ["oleole", "farog", "nordole", "as", "fårso"]
    answered = 0
    for _ in range(500):
        parsed = query.parse(
            f'"{" ".join(chance.choices(vocabulary, k=chance.randint(1, 3)))}"', exact=chance.random() < 0.5
        )
        matches = [hits.find(parsed, bytes(one)) for one in tokens]
        by_row = {page_id for page_id, found in zip(page_ids, matches, strict=True) if found.total}
        assert set(find_pages(parsed, Filters(), PUBLIC.gate(), 0, 1000).page_ids) == by_row, parsed
        answered += bool(by_row)
    assert answered > 250
