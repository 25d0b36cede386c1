"""What an index is made of, and the indexes behind the alias: the live one, and at times one that is being built."""

import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec
from django.conf import settings
from opensearchpy import RequestError

from search import index, naming, tokens
from search.engine import client
from search.index import COUNTED

_LONGEST_SEARCH = 10  # seconds
# BM25 without the whole index's frequencies and lengths, through which closed pages would sway the order of open ones.
_SCORE = "return query.boost * doc.freq / (doc.freq + 0.3 + 0.003 * doc.length);"

DEFINITION: dict[str, Any] = {
    "settings": {
        "refresh_interval": "30s",  # Whoever finishes writing refreshes at once.
        "soft_deletes.retention_lease.period": "0s",
        # Each of a word's hundred forms is looked up in every segment.
        "merge.policy.segments_per_tier": 4,
        "merge.policy.floor_segment": "64mb",
        "merge.policy.expunge_deletes_allowed": 0,
        "similarity": {"default": {"type": "scripted", "script": {"source": _SCORE}}},
        "analysis": {
            "tokenizer": {"positions": {"type": "whitespace", "max_token_length": 32_000}},
            "filter": {"stack": {"type": "pattern_capture", "preserve_original": False, "patterns": ["([^|]+)"]}},
            "analyzer": {"tokens": {"tokenizer": "positions", "filter": ["stack"]}},
        },
    },
    "mappings": {
        "dynamic": "strict",
        "_source": {"enabled": False},
        "properties": {
            "text": {"type": "text", "analyzer": "tokens", "position_increment_gap": tokens.ROW_GAP},
            "page": {"type": "long", "index": False},
            "source": {"type": "keyword"},
            "collections": {"type": "keyword"},
            "rule": {"type": "keyword", "doc_values": False},
            "year_from": {"type": "short"},
            "year_to": {"type": "short"},
            "decades": {"type": "short", "index": False},
            "shelf": {"type": "keyword", "index": False},
            "rank": {"type": "double", "index": False},
            "has_table": {"type": "boolean", "doc_values": False},
            **{name: {"type": "keyword"} for name in COUNTED},
            **{f"{type}s": {"type": "long", "index": False} for type in naming.LINKED},
            "pins": {"type": "keyword", "index": False},
            "points": {"type": "geo_point", "doc_values": False},
        },
    },
}


def edition() -> str:
    """Differs whenever this program would make another index of the same pages."""
    made_of = tokens.VERSION, index.VERSION, DEFINITION["mappings"]
    analysis = [DEFINITION["settings"][part] for part in ("analysis", "similarity")]
    return hashlib.sha256(msgspec.json.encode([made_of, analysis], order="sorted")).hexdigest()[:16]


def edition_of(name: str) -> str | None:
    """None if there is no such index, or it does not say."""
    return notes_on(name).get("edition")


def notes_on(name: str) -> dict[str, Any]:
    """What holds for one index only is kept in it, and so goes with it."""
    found = client().indices.get_mapping(index=name, ignore_unavailable=True, filter_path="*.mappings._meta")
    return next((one["mappings"]["_meta"] for one in found.values()), {})


def note(name: str, **notes: object) -> None:
    client().indices.put_mapping(index=name, body={"_meta": notes_on(name) | notes})


def refusal_to_replace(name: str) -> str:
    """Why an index of this edition was not let take its place, if one was not."""
    refused = notes_on(name).get("refused", {})
    return str(refused["cause"]) if refused.get("edition") == edition() else ""


def every() -> dict[str, list[str]]:
    """This installation's indexes, each with its aliases."""
    found = client().indices.get_alias(index=f"{index.alias()}*", expand_wildcards="all")
    return {name: list(one["aliases"]) for name, one in found.items() if f"{name}-".startswith(f"{index.alias()}-")}


def live() -> str | None:
    return next((name for name, aliases in every().items() if index.alias() in aliases), None)


def entrance(name: str) -> str:
    """The alias through which an index is filled. A write to its own name would make a bare one, were it lost."""
    return f"{name}-building"


def create(name: str) -> None:
    spread = {
        "number_of_shards": settings.OPENSEARCH_SHARDS,
        "auto_expand_replicas": f"0-{settings.OPENSEARCH_REPLICAS}",
    }
    # A copy that catches up with another node's is sent the latest documents again, so a cluster must keep them.
    source = {**DEFINITION["mappings"]["_source"], "recovery_source_enabled": not settings.OPENSEARCH_IS_LOCAL}
    body = {
        "settings": DEFINITION["settings"] | spread,
        "mappings": DEFINITION["mappings"] | {"_source": source, "_meta": {"edition": edition()}},
        "aliases": {entrance(name): {}},
    }
    client().indices.create(index=name, body=body)


def make_do(name: str) -> None:
    """Lets an index of another edition take this one's documents and queries until it is replaced."""
    client().indices.put_mapping(index=name, body={"dynamic": False})
    has = client().indices.get_mapping(index=name)[name]["mappings"].get("properties", {})
    for field, kind in DEFINITION["mappings"]["properties"].items():
        if field not in has:
            with suppress(RequestError):  # It needs an analyzer that the index lacks.
                client().indices.put_mapping(index=name, body={"properties": {field: kind}})


def switch_to(name: str) -> None:
    """In one step, for readers and writers alike."""
    if client().cluster.health(index=name)["status"] == "red":
        raise index.IndexingError("A part of the new index is away, so the old one is kept.")
    alias, existing = index.alias(), every()
    actions: list[Any] = [{"remove": {"index": old, "alias": alias}} for old in existing if alias in existing[old]]
    if alias in existing:  # Some clusters make a bare index of that name when a page is deleted from a lost one.
        actions.append({"remove_index": {"index": alias}})
    actions += [{"add": {"index": name, "alias": alias}}, {"remove": {"index": name, "alias": entrance(name)}}]
    if not client().indices.update_aliases(body={"actions": actions})["acknowledged"]:
        raise index.IndexingError("Not every node has heard of the new index yet.")


def delete(names: Iterable[str]) -> None:
    """Lets searches that are under way in them end first."""
    for name in names:
        deadline = time.monotonic() + _LONGEST_SEARCH
        while _is_searched(name) and time.monotonic() < deadline:
            time.sleep(0.1)
        client().indices.delete(index=name, ignore_unavailable=True)


def _is_searched(name: str) -> bool:
    counts = client().indices.stats(index=name, metric="search", ignore=(400, 404))
    return bool(counts.get("_all", {}).get("total", {}).get("search", {}).get("open_contexts"))
