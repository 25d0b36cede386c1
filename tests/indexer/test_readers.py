"""Each oddity of real files, as a small fixture."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer import limits
from indexer.geometry.placing import Canvas, place
from indexer.limits import Refusal
from indexer.readers import formats
from search import folding
from search.transcript import ESTIMATED
from tests.driving import hits_in
from tests.files import (
    alto,
    alto_of,
    coords,
    equiv,
    laid_out,
    page,
    page_of,
    placed,
    reading,
    region,
    string,
    table,
    text_line,
)


def lines(xml):
    return reading(xml).transcript.lines


def boxes(xml, query, **options):
    return [hit.boxes for hit in hits_in(xml, query, **options)]


def word(text, box, more=""):
    return f"<Word>{coords(*box)}{equiv(text)}{more}</Word>"


def hocr(text, title='image "p.tif"; bbox 0 0 1000 800'):
    def span(text, box):
        x, y, w, h = box
        return f"<span class='ocrx_word' title='bbox {x} {y} {x + w} {y + h}; x_wconf 9'>{text}</span> "

    body = "".join(
        f"<span class='ocr_line'>{''.join(span(*one) for one in line)}</span><br>" for line in laid_out(text)
    )
    return f"<html><body><div class='ocr_page' title='{title}'><p class='ocr_par'>{body}</div></body></html>"


PART_1, PART_2, WHOLE = 'SUBS_TYPE="HypPart1"', 'SUBS_TYPE="HypPart2"', ' SUBS_CONTENT="Thinglag"'
ONE_POINT, ID_A, FIRST, SECOND = '<Baseline points="50,80"/>', 'id="a"', 'index="1"', 'index="2"'
BELOW = (50, 110, 60, 40)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (string("Thing") + '<HYP CONTENT="-"/>', string("lag", BELOW)),
        (string("Thing", more=PART_1 + WHOLE), string("lag", BELOW, PART_2 + WHOLE)),
        (string("Thing", more=PART_1 + WHOLE), string("lag", BELOW)),
        (string("Thing", more=PART_1), string("lag", BELOW, PART_2 + WHOLE)),
        (string("Thing¬", more=PART_1 + WHOLE) + '<HYP CONTENT="-"/>', string("lag", BELOW, PART_2 + WHOLE)),
        (string("Thing"), string("lag", BELOW, PART_2 + WHOLE)),
    ],
)
def test_altos_ways_of_breaking_a_word(first, second):
    assert boxes(alto_of([first, second]), "thinglag") == [[(50, 50, 100, 40), BELOW]]


def test_halves_that_do_not_pair_up():
    xml = alto_of([string("lag", more=PART_2 + WHOLE), string("Gaar", BELOW, PART_1 + ' SUBS_CONTENT="Gaarden"')])
    assert boxes(xml, "thinglag") == [[(50, 50, 100, 40)]]
    assert boxes(xml, "gaarden") == [[BELOW]]


def test_a_word_that_is_spelled_otherwise_when_broken():
    xml = alto_of([string("Zuk", more=PART_1 + ' SUBS_CONTENT="Zucker"'), string("ker", BELOW)])
    assert boxes(xml, "zucker") == [[(50, 50, 100, 40), BELOW]]


@pytest.mark.parametrize(
    ("box", "size", "unit", "expected"),
    [
        ((100, 100, 200, 80), (2000, 1600), "mm10", (50, 50, 100, 40)),
        ((5000, 5000, 10000, 4000), (100_000, 80_000), "inch1200", (50, 50, 100, 40)),
        (("50.4", "49,8", "100.0", "40px"), (1000, 800), "pixel", (50, 50, 100, 40)),
        ((-20, -10, 120, 50), (1000, 800), "pixel", (0, 0, 100, 40)),
        ((950, 790, 120, 50), (1000, 800), "pixel", (950, 790, 50, 10)),
        ((50, 50, 100, 40), None, "pixel", (50, 50, 100, 40)),
        ((200, 200, 400, 160), None, "inch1200", (50, 50, 100, 40)),
    ],
)
def test_boxes_are_scaled_to_the_image_and_clamped(box, size, unit, expected):
    xml = alto_of([string("Ole", box)], size=size, unit=unit)
    assert boxes(xml, "ole", canvas=Canvas(1000, 800, dpi=300)) == [[expected]]


@pytest.mark.parametrize(
    ("xml", "canvas", "cause"),
    [
        (alto("Ole"), Canvas(1000, 1000), "shapes differ"),
        (alto("Ole"), Canvas(800, 1000), "turned a quarter"),
        (alto("Ole", size=None, unit="mm10"), Canvas(1000, 800), "no page size"),
    ],
)
def test_a_page_that_does_not_fit_its_image_is_reported_and_has_no_boxes(xml, canvas, cause):
    assert cause in place(reading(xml), canvas)[1]
    assert boxes(xml, "ole", canvas=canvas) == [[]]


@pytest.mark.parametrize(
    "xml",
    [
        page("Ole Olsen"),
        alto_of([f"<TextLine {placed(50, 50, 180, 40)}>{string('Ole Olsen', (50, 50, 180, 40))}</TextLine>"]),
        alto_of([string("Ole Olsen", (50, 50, 180, 40))]),
        page_of(f"<TextRegion>{coords(50, 50, 180, 40)}{equiv('Ole Olsen')}</TextRegion>"),
        page_of(f"<TextRegion>{text_line('Ole Olsen')}{equiv('')}</TextRegion>"),
        page_of(f"<TextRegion>{text_line('Ole Olsen', inside=ONE_POINT)}</TextRegion>"),
    ],
)
def test_text_without_word_boxes_gets_estimates(xml):
    assert lines(xml) == ["Ole Olsen"]
    assert reading(xml).transcript.flags[0] & ESTIMATED
    [[(x, y, width, height)]] = boxes(xml, "olsen")
    assert (120 < x < 145, x + width, y, height) == (True, 230, 50, 40)


def test_the_lines_text_wins_over_stale_words_and_the_rest_keep_their_boxes():
    words = word("Ole", (50, 55, 61, 30)) + word("Hansen", (130, 55, 99, 30)) + word("kom", (250, 55, 60, 30))
    xml = page_of(f"<TextRegion>{text_line('Ole Bjørk kom', inside=words)}</TextRegion>")
    assert lines(xml) == ["Ole Bjørk kom"]
    assert boxes(xml, "hansen") == []
    assert boxes(xml, "ole kom") == [[(50, 55, 61, 30)], [(250, 55, 60, 30)]]
    assert len(boxes(xml, "bjørk")[0]) == 1


def test_punctuation_in_words_of_its_own():
    words = word("Ole", (50, 55, 60, 30)) + word(",", (112, 75, 8, 15)) + word("kom", (150, 55, 60, 30))
    assert boxes(page_of(f"<TextRegion>{text_line('Ole, kom', inside=words)}</TextRegion>"), "ole") == [
        [(50, 55, 70, 35)]
    ]


def test_words_but_no_line_text():
    xml = page_of(f"<TextRegion>{text_line('', inside=word('Ole', (50, 55, 60, 30)))}</TextRegion>")
    assert boxes(xml, "ole") == [[(50, 55, 60, 30)]]


def test_an_empty_string_and_a_blank_page():
    assert boxes(alto_of([string("") + string("Ole", BELOW)]), "ole") == [[BELOW]]
    assert lines(alto_of([])) == lines(page_of("")) == []


def test_points_as_children():
    outline = '<Coords><Point x="50" y="50"/><Point x="150" y="50"/><Point x="150" y="90"/></Coords>'
    xml = page_of(f"<TextRegion><TextLine>{outline}<Word>{outline}{equiv('Ole')}</Word></TextLine></TextRegion>")
    assert boxes(xml, "ole") == [[(50, 50, 100, 40)]]


@pytest.mark.parametrize("namespace", ["", 'xmlns="https://www.loc.gov/standards/alto/ns-v2#"', 'xmlns="urn:vendor"'])
def test_any_namespace(namespace):
    assert lines(alto("Ole", namespace=namespace)) == lines(page("Ole", namespace=namespace)) == ["Ole"]


def test_a_prefix():
    prefixed = alto("Ole", namespace='xmlns:a="urn:alto"').replace("<", "<a:").replace("<a:/", "</a:")
    assert lines(prefixed) == ["Ole"]


def test_reading_order_is_followed_and_unlisted_regions_come_after():
    refs = "".join(f'<RegionRefIndexed index="{n}" regionRef="{id_}"/>' for n, id_ in ((2, "a"), (0, "c"), (1, "gone")))
    nested = f'<TextRegion id="c">{region("indre")}</TextRegion>'
    body = f"<ReadingOrder><OrderedGroup>{refs}</OrderedGroup></ReadingOrder>{region('ute')}{region('andre', ID_A)}{nested}"
    assert lines(page_of(body)) == ["indre", "andre", "ute"]


def test_altos_reading_order():
    order = '<ReadingOrder><OrderedGroup><ElementRef REF="b"/><ElementRef REF="a"/></OrderedGroup></ReadingOrder>'
    assert lines(alto_of([f'<TextLine ID="{id_}">{string(id_)}</TextLine>' for id_ in "acb"], head=order)) == [
        "b",
        "a",
        "c",
    ]


def test_table_cells_are_read_row_by_row():
    by_column = (
        table(["a", "b"], ["c", "d"]).replace('row="0" col="1"', "X").replace('row="1" col="0"', 'row="0" col="1"')
    )
    assert lines(page_of(by_column.replace("X", 'row="1" col="0"'))) == ["a", "c", "b", "d"]


def test_the_lowest_index_is_shown_and_the_others_are_found_at_the_same_place():
    line = f"<TextLine>{coords(50, 50, 300, 40)}{equiv('Ole Hougen kom', SECOND)}{equiv('Ole Haugen kom', FIRST)}</TextLine>"
    xml = page_of(f"<TextRegion>{line}</TextRegion>")
    assert lines(xml) == ["Ole Haugen kom"]
    assert hits_in(xml, '"ole hougen kom"') == hits_in(xml, '"ole haugen kom"') != []


def test_altos_alternatives():
    xml = alto_of([string("") + string("fsrste", BELOW, inside="<ALTERNATIVE>første</ALTERNATIVE>")])
    assert [(hit.match, hit.boxes) for hit in hits_in(xml, "første")] == [("fsrste", [BELOW])]


def test_transkribus_tags():
    tags = r"abbrev {offset:0; length:4;expansion:samme\u0020Aar;} person {offset:5; length:9;} place {offset:17; length:4;}"
    xml = page_of(
        f"<TextRegion>{text_line('s.A. Ole Olsen i Etne', more=f'custom={chr(34)}{tags}{chr(34)}')}</TextRegion>"
    )
    assert [hit.match for hit in hits_in(xml, '"samme aar ole"')] == ["s.A. Ole"]
    assert [(span.word, span.count, span.value) for span in reading(xml).transcript.details.mentions] == [
        (1, 2, "person"),
        (4, 1, "place"),
    ]


def test_altos_named_entities():
    tags = (
        '<Tags><NamedEntityTag ID="n1" TYPE="PER" LABEL="Ole Olsen"/><NamedEntityTag ID="n2" LABEL="Location"/></Tags>'
    )
    line = (
        string("Ole", more='TAGREFS="x n1"')
        + string("Olsen", more='TAGREFS="n1"')
        + string("Etne", more='TAGREFS="n2"')
    )
    mentions = reading(alto_of([line], head=tags)).transcript.details.mentions
    assert [(span.word, span.count, span.value) for span in mentions] == [(0, 2, "person"), (2, 1, "place")]


def test_boxes_sliced_from_the_line_count_as_estimates():
    sliced = "".join(string("ord", (50 + 80 * n, 50, 80, 40)) for n in range(10))
    assert reading(alto_of([sliced])).transcript.flags[0] & ESTIMATED
    assert not reading(alto("ord " * 10)).transcript.flags[0] & ESTIMATED


def test_hocr_from_tesseract():
    assert boxes(hocr("på Thing-\nlag"), "på thinglag") == [[(50, 50, 40, 40)], [(110, 50, 120, 40), BELOW]]
    assert reading(hocr("Ole")).image_name == "p.tif"


def test_hocr_from_ocropus_counts_from_the_bottom():
    spans = (
        f"<span class='ocr_line' title='bbox 50 {710 - 60 * n} 150 {750 - 60 * n}'>{text}</span>"
        for n, text in enumerate(("en", "to", "tre"))
    )
    xml = f"<html><body><div class='ocr_page' title='file p.tif'>{''.join(spans)}</div></body></html>"
    assert boxes(xml, "en", canvas=Canvas(1000, 800)) == [[(50, 50, 100, 40)]]


@pytest.mark.parametrize("transcribe", [alto, page, hocr])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_result_is_the_same_however_the_file_was_saved(transcribe, encoding, line_end):
    declared = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    saved = (declared + transcribe("Sæbø på Ås")).replace("><", f">{line_end}<").encode(encoding)
    assert reading(saved).transcript == reading(transcribe("Sæbø på Ås")).transcript


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (alto("Ole")[:-30].encode(), "not well-formed"),
        (alto("Sæbø").encode("latin-1"), "encoding"),
        (b"<alto/>", "no Page"),
        (b'<!DOCTYPE alto [<!ENTITY a "Ole">]>' + alto("X").replace("X", "&a;").encode(), "entities"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(Refusal, match=cause):
        formats.read(data)


def test_neither_a_dtd_nor_an_entity_is_fetched(tmp_path, other_archive):
    (secret := tmp_path / "secret").write_text("hemmelig")
    assert lines(f'<!DOCTYPE alto SYSTEM "{other_archive.url}/alto.dtd">{alto("Ole")}') == ["Ole"]
    with pytest.raises(Refusal, match="entities"):
        reading(f'<!DOCTYPE a [<!ENTITY s SYSTEM "{secret.as_uri()}">]>{page("X").replace("X<", "&s;<")}')
    assert other_archive.requests == []


def test_too_many_words():
    with pytest.raises(Refusal, match="200,000"):
        reading(page("a " * (limits.MOST_WORDS + 1)))


words = st.text("abÅøſ1-¬.&<\u0364", min_size=1, max_size=6)
texts = st.lists(st.lists(words, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=5)


@given(texts)
def test_every_reader_gives_the_text_as_written_and_its_true_boxes(text):
    written = "\n".join(text)
    assert lines(alto(written)) == lines(page(written)) == text
    assert lines(hocr(written.replace("&", "x").replace("<", "x"))) == [
        line.replace("&", "x").replace("<", "x") for line in text
    ]
    transcript, _ = place(reading(alto(written)), Canvas(1000, 800))
    expected = [tuple(box) for line in laid_out(written) for _, box in line]
    assert [transcript.box(n, n) for n in range(transcript.word_count)] == expected


@given(texts)
def test_every_word_is_covered_by_a_hit_when_searched_for(text):
    xml = alto("\n".join(line + " ." for line in text))
    for part in folding.cut(" ".join(text)):
        assert part in [one for hit in hits_in(xml, part) for one in folding.cut(hit.match)]


odd_numbers = st.sampled_from(["", "0", "-5", "1e99", "NaN", "inf", "x", "7,5", "3", "400", "99999999999"])


@given(st.lists(odd_numbers, min_size=10, max_size=10), texts)
def test_any_numbers_give_boxes_inside_the_canvas_or_none(values, text):
    line = f"<TextLine {placed(*values[:4])} BASELINE='{' '.join(values[:5])}'>{string(text[0], values[4:8])}{string('b')}</TextLine>"
    points = f"<TextLine><Coords points='{' '.join(values)}'/><Baseline points='{' '.join(values[3:])}'/>{equiv(text[0])}</TextLine>"
    for xml in (alto_of([line], size=values[8:]), page_of(f"<TextRegion>{points}</TextRegion>", size=values[8:])):
        for canvas in (None, Canvas(1000, 800)):
            transcript, _ = place(reading(xml), canvas)
            for x, y, width, height in transcript.boxes(0, transcript.word_count - 1):
                assert 0 <= x < x + width <= transcript.canvas[0] < 2**31
                assert 0 <= y < y + height <= transcript.canvas[1] < 2**31


@given(st.sampled_from([alto, page, hocr]), st.integers(0, 600), st.integers(0, 40), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused_and_never_crashes(transcribe, at, length, junk):
    data = transcribe("Ole Thing-\nlag").encode()
    try:
        readings = formats.read(data[:at] + junk + data[at + length :])
    except Refusal as refusal:
        assert str(refusal)
    else:
        assert all(one.transcript.word_count == len(one.transcript.words()) for one in readings)


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (hocr("Ole").replace("<p ", "<!-- c --><p "), ["Ole"]),
        (hocr("Ole").replace("</span> </span>", "</span> kom</span>"), ["Ole kom"]),
        ("<html><div class='ocr_page'><p class='ocr_par' title='bbox 0 0 9 9'>Ole kom</p></div>", ["Ole kom"]),
        (hocr("blåbær").encode("latin-1"), ["blåbær"]),
        (alto("Ole").replace("<TextLine>", "").replace("</TextLine>", ""), ["Ole"]),
        (
            page_of(f"<TextRegion>{text_line('en')}{text_line('', 1)}{equiv('en' + chr(10) + 'to')}</TextRegion>"),
            ["en", "to"],
        ),
    ],
)
def test_text_in_odd_places_is_not_lost(xml, expected):
    assert lines(xml) == expected


def test_an_entity_from_a_dtd_is_refused_and_not_dropped(tmp_path):
    (dtd := tmp_path / "p.dtd").write_text("this would not parse")
    assert lines(f'<!DOCTYPE a SYSTEM "{dtd}">{page("gård")}') == ["gård"]
    with pytest.raises(Refusal, match="entities"):
        reading(f'<!DOCTYPE a SYSTEM "{dtd}">{page("gård").replace("å", "&aring;")}')
