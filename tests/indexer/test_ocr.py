"""Reading one scan, with no service involved."""

import numpy as np
import pytest
from PIL import Image, ImageChops
from rapidfuzz.distance import Levenshtein

from benchmarks import spoiling
from indexer.geometry.placing import Canvas, place
from indexer.ocr import mending, printed
from indexer.ocr.tesseract import Line, Word
from portal.sample.drawing import FRAKTUR
from tests import scans


def read(image, *options):
    done = printed.read(np.asarray(image.convert("L")), *options)
    return done, place(done.reading, Canvas(*image.size))[0]


def errors(transcript, text):
    return Levenshtein.distance(" ".join(transcript.lines), " ".join(text.split()))


@pytest.mark.parametrize("degrees", [0, 4, 90, 177, 270])
def test_a_turned_page_is_read_and_its_boxes_lie_on_the_image_as_it_is(degrees):
    image, boxes = scans.printed()
    x, y, width, height = boxes["lensmannen"]
    mark = Image.new("L", image.size)
    mark.paste(255, (x, y, x + width, y + height))
    done, transcript = read(image.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=(236, 226, 200)), "no")
    assert errors(transcript, scans.LETTER) <= 2
    assert done.turn == round(degrees / 90) * 90
    x, y, width, height = transcript.box(*[transcript.words().index("lensmannen")] * 2)
    assert (x, y, x + width, y + height) == pytest.approx(mark.rotate(degrees, expand=True).getbbox(), abs=6)


def test_a_skewed_faded_and_noisy_page_is_read():
    spoiled = spoiling.spoiled(np.asarray(scans.image().convert("L")), np.random.default_rng(3))
    assert errors(read(Image.fromarray(spoiled))[1], scans.LETTER) <= 4


def test_a_negative_from_microfilm_is_read():
    assert errors(read(ImageChops.invert(scans.image()))[1], scans.LETTER) <= 2


@pytest.mark.parametrize(
    ("text", "face", "model"),
    [
        (
            "Härmed får jag anhålla om att församlingen\nmåtte bevilja änkan ett årligt understöd,\neftersom hon är sjuk och icke kan försörja\nsig själv och sina två små döttrar.",
            scans.ROMAN,
            "swe",
        ),
        (
            "Bønderne bør ikke længere være bundne til\nderes Fødeegn, men have Frihed til at flytte\nhvorhen de ville, naar de have betalt hvad\nde ere Herremanden og Kongen pligtige.",
            FRAKTUR,
            "frk+dan",
        ),
    ],
)
def test_the_language_and_the_script_are_found_by_trying(text, face, model):
    done, transcript = read(scans.image(text, face=face))
    assert done.engine == model
    assert errors(transcript, text) <= 8


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (800, 600)])
def test_a_blank_page_gives_no_text(size):
    noise = spoiling.noisy(np.full(size, 200, np.uint8), np.random.default_rng(0))
    done, transcript = read(Image.fromarray(noise))
    assert (transcript.lines, done.confidence, done.turn) == ([], None, 0)


def mended(*rows):
    """Each row is its left, its top, its text and Tesseract's confidence."""
    lines = [
        Line([Word(word, (x + 60 * n, y, 50, 18), sure) for n, word in enumerate(text.split())], 0)
        for x, y, text, sure in rows
    ]
    return [" ".join(word.text for word in line.words) for line in mending.mended(lines, "dan")]


def test_mending_keeps_what_may_have_to_be_masked_and_drops_stains():
    assert mended((0, 0, "WJ i 7 WA [", 30), (0, 40, "x 010150 473l2", 5), (0, 80, "| Kongen kom ./.", 90)) == [
        "010150 473l2",
        "Kongen kom",
    ]


def test_a_line_of_short_words_stays_if_it_is_read_for_certain():
    rows = (0, 0, "og så er vi på en øy", 95), (0, 40, "Nr 3 kr 25", 95), (0, 80, "ee i ae 7 se", 70)
    assert mended(*rows) == ["og så er vi på en øy", "Nr 3 kr 25"]


def test_a_typewriters_hyphen_and_d_are_mended_only_where_the_page_writes_aa():
    old = mended((0, 0, "paa Gaarden saa åen Fore-=", 90), (0, 40, "tagender påa Landet", 90))
    assert old == ["paa Gaarden saa den Fore-", "tagender paa Landet"]
    assert mended((0, 0, "ned til åen på gården", 90)) == ["ned til åen på gården"]


def test_a_forms_labels_stay_with_their_answers_and_columns_stay_apart():
    labels = [(0, 40 * n, f"Felt{n}:", 90) for n in range(4)]
    assert mended(*labels, *((100, 40 * n, f"svar{n}", 90) for n in range(4)))[0] == "Felt0: svar0"
    columns = [(x, 40 * n, f"spalte{x} har mange flere ord", 90) for x in (0, 400) for n in range(4)]
    assert [line.split()[0] for line in mended(*columns)] == ["spalte0"] * 4 + ["spalte400"] * 4
