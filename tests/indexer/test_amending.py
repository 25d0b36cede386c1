from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.correcting import anchoring, wording
from indexer.correcting.amending import Amendment, amend
from indexer.geometry.placing import place
from indexer.serving import serve
from search import packing
from search.transcript import ALIGNED, ESTIMATED
from tests import files

LINES = st.lists(st.sampled_from(["Ole", "Ola", "i", "Berg-", "gaard¬", "ditto", "1883"]), min_size=1, max_size=5).map(
    " ".join
)


def read(xml):
    return place(files.reading(xml), None)[0]


@settings(max_examples=60)
@given(st.lists(LINES, min_size=1, max_size=4), st.dictionaries(st.integers(0, 3), LINES), st.booleans())
def test_an_amended_page_is_tokenized_as_if_it_had_been_delivered_so(lines, changes, has_boxes):
    make, changes = files.alto if has_boxes else files.page, {n: one for n, one in changes.items() if n < len(lines)}
    amended = amend(read(make("\n".join(lines))), {n: Amendment(text) for n, text in changes.items()})
    wanted = read(make("\n".join(changes.get(n, line) for n, line in enumerate(lines))))
    assert packing.unpack(serve(amended).stored.packed).lines == wanted.lines
    assert all(amended.box(word, word) for word in range(amended.word_count))
    if "¬" not in "".join(lines):  # That sign tells that the file was sure of the break, which is remembered.
        assert serve(amended).index_rows == serve(wanted).index_rows


def test_new_words_share_the_room_of_the_old_and_only_untouched_words_keep_their_other_readings():
    def string(word, x, other):
        return files.string(word, (x, 50, 200, 40), inside=f"<ALTERNATIVE>{other}</ALTERNATIVE>")

    delivered = read(
        files.alto_of([string("Ole", 50, "Ola") + string("afBerg", 270, "x") + string("Etne", 490, "Elne")])
    )
    amended = amend(delivered, {0: Amendment("Ole af Berg Etne")})
    (x, _, width, _), (next_x, _, next_width, _) = amended.box(1, 1), amended.box(2, 2)
    assert 250 < x < x + width < next_x < next_x + next_width < 490
    assert amended.flags[0] & (ESTIMATED | ALIGNED) == ESTIMATED and amended.details.boxed_words == [0, 3]
    assert [(span.word, span.value) for span in amended.details.alternatives] == [(0, "Ola"), (3, "Elne")]


def test_changes_merge_unless_they_touch_the_same_word_or_gap():
    assert wording.merged("a b c", "A b c", "a B c d") == "A B c d"
    assert wording.merged("a b c", "a c", "a b C") == "a C"
    assert wording.merged("a b c", "A B c", "A b C") == "A B C"
    assert wording.merged("a b c", "a x c", "a y c") is None
    assert wording.merged("a b", "a x b", "a y b") is None
    assert wording.merged("a b", "a", "b") is None


def test_a_ditto_among_dittos_is_found_by_its_box_only_while_the_page_lies_as_it_did():
    def moved(old, new):
        readings = (anchoring.Reading(read(files.alto(text.replace(" ", "\n")))) for text in (old, new))
        return anchoring.Move(*readings, is_same_scan=True).of(3)

    assert moved("Ole do do do do do Kari", "Ola do do do do do Kari") == 3
    assert moved("Ole do do do do do Kari", "Per Ole do do do do do Kari") is None
