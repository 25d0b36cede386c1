"""Asks the operator's OpenAI-compatible server for the agent's next move."""

import re
import time
from typing import Any, Literal
from urllib.parse import urlsplit

import msgspec
import pycurl
from django.conf import settings

from search import nodes

_MOST_TOKENS = 1200
_MOST_BYTES = 200_000
_CONNECT_SECONDS = 3
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)


class Away(Exception):
    """It is absent or too slow, or refuses. The text is for the log, and holds nothing that was asked or said."""


class Search(msgspec.Struct):
    by: Literal["words", "meaning", "name"]
    query: str
    year_from: int | None = None
    year_to: int | None = None


class Citation(msgspec.Struct):
    passage: str
    quote: str


class Claim(msgspec.Struct):
    cites: list[Citation]
    text: str


class Move(msgspec.Struct):
    action: Literal["search", "read", "answer", "clarify", "unknown"]
    searches: list[Search] = []
    passage: str = ""
    page: Literal["same", "next", "previous"] = "same"
    claims: list[Claim] = []
    question: str = ""
    follow_ups: list[str] = []


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: list[_Choice]


def is_set() -> bool:
    return bool(settings.LLM_URL)


def next_move(messages: list[dict[str, str]], deadline: float) -> Move | None:
    """None if it babbles."""
    request = {
        "model": settings.LLM_MODEL or "default",
        "messages": messages,
        "temperature": 0,
        "max_tokens": _MOST_TOKENS,
        "response_format": {"type": "json_schema", "json_schema": {"name": "move", "schema": _schema()}},
    }
    answer = _post(msgspec.json.encode(request), deadline - time.monotonic())
    try:
        said = _THINKING.sub("", msgspec.json.decode(answer, type=_Completion).choices[0].message.content or "")
        fields = msgspec.json.decode(said[said.index("{") : said.rindex("}") + 1], type=dict[str, Any])
        return msgspec.convert({name: value for name, value in fields.items() if value is not None}, Move, strict=False)
    except msgspec.DecodeError, ValueError, IndexError, RecursionError:
        return None


def _schema() -> dict[str, Any]:
    """Servers want an object at the top, not a reference to one."""
    parts = msgspec.json.schema(Move)["$defs"]
    return {**parts.pop("Move"), "$defs": parts}


def _post(body: bytes, seconds: float) -> bytes:
    """libcurl's time limit is for the whole exchange, so a server that drips cannot outlast it."""
    answer = bytearray()

    def take(part: bytes) -> int:
        answer.extend(part)
        return len(part) * (len(answer) <= _MOST_BYTES)

    base = settings.LLM_URL.rstrip("/").removesuffix("/chat/completions")
    curl = nodes.new_handle(*[f"Authorization: Bearer {settings.LLM_KEY}"] * bool(settings.LLM_KEY))
    curl.setopt(pycurl.URL, f"{base}{'' if urlsplit(base).path else '/v1'}/chat/completions")
    curl.setopt(pycurl.POSTFIELDS, body)
    curl.setopt(pycurl.WRITEFUNCTION, take)
    curl.setopt(pycurl.CONNECTTIMEOUT, _CONNECT_SECONDS)
    curl.setopt(pycurl.TIMEOUT_MS, max(int(seconds * 1000), 1))
    try:
        curl.perform()
        if (status := curl.getinfo(pycurl.RESPONSE_CODE)) != 200:
            raise Away(f"it answers with status {status}")
    except pycurl.error as error:
        raise Away(tuple[Any, ...](error.args)[1]) from error
    finally:
        curl.close()
    return bytes(answer)
