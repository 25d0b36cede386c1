"""Every string is marked for translation, and every marked one is translated. `audit` reads the pages as served."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

ROOT = Path(__file__).parents[3]
PACKAGES = ("search", "iiif", "indexer", "portal")
LANGUAGES = ("nb", "da", "sv")
_NOT_TEXT = re.compile(
    r"""{%\ blocktranslate.*?{%\ endblocktranslate\ %}|{%\ block\ width\ %}\w+|{%.*?%}|{{.*?}}|{\#.*?\#}|<code>.*?</code>|&\w+;
    |<(\w+)[^>]*translate="no".*?</\1>""",
    re.S | re.X,
)
_READ_ATTRIBUTES = re.compile(r'\b(?:aria-label|title|placeholder|alt)="([^"]*)"')
_NAMES = {"IIIF", "RIS", "GEDCOM", "PDF", "CSV", "ALTO", "PAGE", "Kildesøk", "UTF"}
_FIXED_PARTS = re.compile(r"%\(\w+\)[sd]|</?\w+[^>]*>")


def catalog(root, language):
    with (root / "locale" / language / "LC_MESSAGES" / "django.po").open("rb") as file:
        return {(message.context, message.id): message for message in read_po(file) if message.id}


def bare_words(template):
    rest = _NOT_TEXT.sub(" ", template)
    text = " ".join([re.sub(r"<[^>]*>", " ", rest), *_READ_ATTRIBUTES.findall(rest)])
    literals = re.findall(r'(?:default|yesno|label|action)[:=]["\']([A-Z][^"\']*)', template)
    return [word for word in re.findall(r"[^\W\d]{2,}", " ".join([text, *literals])) if word not in _NAMES]


def test_no_template_has_unmarked_text():
    templates = [path for path in (ROOT / "templates").rglob("*.*") if path.name != "robots.txt"]
    assert {path.name: words for path in templates if (words := bare_words(path.read_text()))} == {}
    assert bare_words('<a title="Go">{% translate "Here" %} now {{ x|default:"None" }}</a>') == ["now", "Go", "None"]


def test_no_script_has_a_sentence_of_its_own():
    scripts = {
        path.name: re.sub(r"(?s)/\*.*?\*/|(?<!:)//[^\n]*", "", path.read_text())
        for path in (ROOT / "static").rglob("*.js")
    }
    sentence = re.compile(r"""["`][A-Z][a-z]+ [a-z]+|(?:textContent|ariaLabel|title) = ["`]\w""")
    assert {name: found for name, text in scripts.items() if (found := sentence.findall(text))} == {}


def test_no_string_is_marked_where_gettext_cannot_see_it():
    sources = [path for folder in PACKAGES for path in (ROOT / folder).rglob("*.py")]
    inside_an_f_string = re.compile(r"""\bf["'][^\n]*\{[^}\n]*\b(?:_|\w*gettext)\(["']|\b(?:_|gettext)\(\s*f["']""")
    assert [path.name for path in sources if inside_an_f_string.search(path.read_text())] == []


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    copy = tmp_path_factory.mktemp("marked")
    for folder in (*PACKAGES, "templates"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", "*.npz"))
    (copy / "locale").mkdir()
    subprocess.run([sys.executable, "-m", "django", "makemessages", "-l", "nb", "-v0"], cwd=copy, check=True)
    return catalog(copy, "nb").keys()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_marked_string_is_translated_with_its_placeholders_and_tags(marked, language):
    messages = catalog(ROOT, language)
    assert marked ^ messages.keys() == set()
    for message in messages.values():
        pairs = zip(message.id, message.string, strict=True) if message.pluralizable else [(message.id, message.string)]
        for english, own in pairs:
            assert own and not message.fuzzy, english
            assert set(_FIXED_PARTS.findall(own)) == set(_FIXED_PARTS.findall(english)), own
            assert '"' in english or '"' not in own, f"{own} may stand in an attribute"
