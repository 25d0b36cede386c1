"""POST /api/v1/analyze: reads the call, and hands it to the analysing process."""

import re
from io import BytesIO
from typing import Any

import msgspec
from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from ninja import Router

from indexer.analysis import letters
from indexer.classifying import applying
from indexer.classifying.models import Classifier
from portal.api.analysing_process import MOST_CHARACTERS, Analyser, Job, problem
from portal.api.analysing_schemas import DESCRIPTION, PREDICTIONS, RESPONSES, USUAL
from search.gate import Reader, reader_of, token_of

MOST_BYTES = 20_000_000
router = Router()
analyser = Analyser()

_HEADERS = {"Content-Type": "application/json", "Access-Control-Allow-Origin": "*", "Cache-Control": "no-store"}
_VARIANTS = {
    "entities": r"(named)?entit(y|ies)|ner|names?",
    "identity_numbers": r"(national|personal)?(id|identity|identification)(numbers?|s)?|personalnumbers?|pii",
    "classes": r"class(es|ifiers?|ifications?)?",
    **{name: name.replace("_", "") for name in ("letter", *letters.PARTS)},
}
_MARKUP = re.compile(r"\ufeff?\s*(<\?xml|(<!--.{0,2000}?-->\s*)?<(\w+:)?(alto|PcGts|html|!DOCTYPE)\b)", re.I | re.S)
_DECLARATION = re.compile(r"^\ufeff?\s*(<\?xml[^>]*\?>)?")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_LANGUAGE = re.compile(r"([A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,3})?")


class Refused(Exception):
    def __init__(self, detail: str, status: int = 400) -> None:
        self.outcome = problem(status, detail)


class _InMemory(MemoryFileUploadHandler):
    """Django would write a large file to disk."""

    def handle_raw_input(self, *arguments: Any, **options: Any) -> None:
        self.activated = True


@router.post("/analyze", response=RESPONSES, openapi_extra=DESCRIPTION)
def analyze(request: HttpRequest) -> HttpResponse:
    """Finds names, identity numbers, classes and a letter's parts in a text or a file. Needs a bearer token."""
    try:
        status, body = analyser.ask(_job(request))
    except Refused as refused:
        status, body = refused.outcome
    advice = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "60"}}.get(status, {})
    return HttpResponse(body, status=status, headers=_HEADERS | advice)


def _job(request: HttpRequest) -> Job:
    # The middleware has refused any token that it does not know.
    if token_of(request) is None:
        raise Refused("This call needs a token. Send it as: Authorization: Bearer TOKEN", 401)
    fields = _of_form(request.GET) | _fields(request, _body(request))
    language = fields.get("language") or ""
    if not isinstance(language, str) or not (language == "auto" or _LANGUAGE.fullmatch(language)):
        raise Refused("language must be a code such as no, da or sv. Leave it out to have it detected.")
    chosen, classifiers = _predictions(fields.get("predict"), reader_of(request))
    letter = tuple(part for part in letters.PARTS if {part, "letter"} & chosen)
    entities, numbers = (name in chosen for name in USUAL)
    return Job(_content(fields), language.replace("auto", ""), entities, numbers, letter, classifiers)


def _body(request: HttpRequest) -> bytes:
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal() and request.headers.get("Transfer-Encoding"):
        raise Refused("The call must say its Content-Length.", 411)
    if length.isdecimal() and int(length) > MOST_BYTES:
        raise Refused(f"The call may hold at most {MOST_BYTES:,} bytes. Send the text in parts.", 413)
    return request.read(MOST_BYTES)


def _fields(request: HttpRequest, body: bytes) -> dict[str, Any]:
    kind, opening = request.content_type or "", body[:200].lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
    try:
        if kind == "multipart/form-data":
            form, files = MultiPartParser(request.META, BytesIO(body), [_InMemory()], "utf-8").parse()
            uploads = [upload for _, some in files.lists() for upload in some]
            if len(uploads) > 1:
                raise Refused("Send one file at a time.")
            return _of_form(form) | ({"file": uploads[0].read()} if uploads else {})
        if kind == "text/plain" and opening != b"{":
            return {"text": body.decode(request.encoding or "utf-8")}
        if "xml" in kind or "html" in kind or opening == b"<" or body[:2] in (b"\xff\xfe", b"\xfe\xff"):
            return {"file": body}
        if kind == "application/x-www-form-urlencoded" and opening != b"{":
            return _of_form(QueryDict(body))
        return msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=dict[str, Any])
    except UnicodeError as error:
        raise Refused("The text is not in UTF-8. Send it so, or name its charset in Content-Type.") from error
    except (msgspec.DecodeError, RecursionError, MultiPartParserError, SuspiciousOperation) as error:
        raise Refused('The call could not be read. Send JSON such as {"text": "…"}, or a file as `file`.') from error


def _of_form(form: QueryDict) -> dict[str, Any]:
    return {name: values if name == "predict" else values[-1] for name, values in form.lists()}


def _content(fields: dict[str, Any]) -> str | bytes:
    text, file = fields.get("text"), fields.get("file")
    if text and file:
        raise Refused("Send a text or a file, not both.")
    content = file or text
    if isinstance(content, bytes):
        return content
    if not isinstance(content, str):
        raise Refused("Send `text` as a string, or an ALTO or PAGE file as `file`.")
    content = _LONE_SURROGATE.sub("\ufffd", content)
    if file or _MARKUP.match(content):
        return _DECLARATION.sub("", content, 1).encode()  # It is no longer in the encoding that it declares.
    if len(content) > MOST_CHARACTERS:
        raise Refused(f"The text may hold at most {MOST_CHARACTERS:,} characters. Send it in parts.", 413)
    return content


def _predictions(asked: object, reader: Reader) -> tuple[set[str], tuple[str, ...] | None]:
    """The choices among our own, and the names of the classifiers that are chosen."""
    listed = asked if isinstance(asked, list) else [] if asked is None else [asked]
    chosen, others = set(), []
    for name in filter(None, (name for one in listed for name in map(_plain, str(one).split(",")))):
        known = [choice for choice, pattern in _VARIANTS.items() if re.fullmatch(pattern, name)]
        chosen.update(known)
        others += [] if known else [name]
    usable = _classifiers_for(reader) if others or "classes" in chosen else {}
    if unknown := [name for name in others if name not in usable]:
        raise Refused(f"predict may hold {', '.join([*PREDICTIONS, *usable.values()])}, but not {unknown[0][:40]}.")
    names = tuple(usable.values()) if "classes" in chosen else tuple(usable[name] for name in others) or None
    return chosen if chosen or others else set(USUAL), names


def _classifiers_for(reader: Reader) -> dict[str, str]:
    """What one has learned from a page could be drawn out of it, so the reader must be let see all those pages."""
    on = applying.turned_on().values_list("name", "pages_learned")
    return {
        _plain(name): name
        for name, page_ids in on
        if reader.is_staff or reader.pages().filter(id__in=page_ids).count() == len(page_ids)  # Some may be removed.
    }


def is_taken(name: str) -> bool:
    """Whether `predict` could not tell a new classifier of this name from something else."""
    others = map(_plain, Classifier.objects.values_list("name", flat=True))
    return _plain(name) in ("", *others) or any(re.fullmatch(pattern, _plain(name)) for pattern in _VARIANTS.values())


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
