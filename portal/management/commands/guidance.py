import re
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand
from django.utils.text import slugify

from indexer.readers import markup
from portal.branding import looks
from portal.branding.models import HelpPage
from portal.management.terminal import TerminalReport
from search import folding

_SUFFIXES = (".md", ".markdown", ".txt")
_OTHER_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".htm", ".html")
_LARGEST = 400_000  # bytes
_TITLE = re.compile(r"\A\s*# +(.+?)[ #]*$", re.MULTILINE)


class Command(BaseCommand):
    help = "Loads Markdown or text files as help pages. Exit status 0: all loaded; 1: some refused; 2: wrong call."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER", type=Path)
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), help="Default: the archive's.")

    def handle(self, *args: Any, **given: Any) -> None:
        report, language, taken = TerminalReport(), given["language"] or looks.current().language, dict[str, Path]()
        for path in given["paths"]:
            inside = _files_in(path) if path.is_dir() else [path]
            if not inside:
                report.refuse(str(path), "it holds no .md or .txt file")
            for file in inside:
                slug = slugify(folding.unmarked(folding.exact(file.stem)))[:50]
                try:
                    if taken.setdefault(slug, file) != file:
                        raise ValueError(f"it would have the same address as {taken[slug]}")
                    report.say(f"{file}: {_load(file, slug, language).get_absolute_url()}")
                except (OSError, ValueError) as error:
                    report.refuse(str(file), getattr(error, "strerror", None) or str(error))
        if report.refusals:
            sys.exit(1)


def _files_in(folder: Path) -> list[Path]:
    """Documents of other kinds too, so that they are refused and not passed over in silence."""
    found = (one for one in folder.rglob("*") if one.suffix.lower() in _SUFFIXES + _OTHER_DOCUMENTS and one.is_file())
    return sorted(one for one in found if not any(part[0] in ".~" for part in one.relative_to(folder).parts))


def _load(file: Path, slug: str, language: str) -> HelpPage:
    if file.suffix.lower() not in _SUFFIXES:
        raise ValueError("only .md and .txt files can be loaded; save it as text")
    if file.stat().st_size > _LARGEST:
        raise ValueError(f"it is larger than {_LARGEST // 1000} kB; divide it")
    text = "\n".join(markup.as_text(file.read_bytes()).splitlines())
    page = HelpPage.objects.filter(slug=slug, language=language).first() or HelpPage(slug=slug, language=language)
    page.title, page.text = heading[1] if (heading := _TITLE.match(text)) else file.stem, _TITLE.sub("", text).strip()
    if "\0" in text:
        raise ValueError("it holds a NUL character, and so is damaged or not text; save it again as UTF-8")
    if not page.text:
        raise ValueError("it holds no text")
    if len(page.text) > (most := HelpPage._meta.get_field("text").max_length or 0):
        raise ValueError(f"it has more than {most:,} characters; divide it")
    try:
        page.full_clean()
    except ValidationError as error:
        raise ValueError("; ".join(f"its {name}: {said[0]}" for name, said in error.message_dict.items())) from error
    page.save()
    return page
