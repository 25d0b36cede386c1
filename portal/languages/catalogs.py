"""Compiles the translations into the home, so that no compiled file is shipped and no gettext program is needed."""

from pathlib import Path
from uuid import uuid4

from django.conf import settings


def compile_changed() -> None:
    for source in settings.CATALOGS.glob("*/LC_MESSAGES/django.po"):
        target = Path(settings.LOCALE_PATHS[0]) / source.relative_to(settings.CATALOGS).with_suffix(".mo")
        stamp = target.with_suffix(".po")
        if not stamp.exists() or stamp.read_bytes() != source.read_bytes():
            _compile(source, target)
            stamp.write_bytes(source.read_bytes())


def _compile(source: Path, target: Path) -> None:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_suffix(f".{uuid4().hex}")  # Several processes may start at once.
    with source.open("rb") as written, draft.open("wb") as compiled:
        write_mo(compiled, read_po(written))
    draft.replace(target)
