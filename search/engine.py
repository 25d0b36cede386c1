"""The connection to OpenSearch."""

from functools import cache
from typing import Any

import msgspec
from django.conf import settings
from opensearchpy import JSONSerializer, OpenSearch


class _Serializer(JSONSerializer):
    def loads(self, s: str) -> Any:
        return msgspec.json.decode(s)

    def dumps(self, data: Any) -> Any:
        return data if isinstance(data, bytes | str) else msgspec.json.encode(data)


def connect(url: str) -> OpenSearch:
    return OpenSearch(url, serializer=_Serializer(), timeout=60, max_retries=1, pool_maxsize=16)


@cache
def client() -> OpenSearch:
    return connect(str(settings.OPENSEARCH_URL))
