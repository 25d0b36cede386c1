"""A name that is clear once in a source settles its unclear or missed uses there."""

from indexer.analysis.entities import Entity


class Known:
    def __init__(self) -> None:
        self._types: dict[str, str] = {}

    def learn(self, text: str, entities: list[Entity]) -> None:
        self._types |= {text[one.start : one.end]: one.type for one in entities if one.is_clear}

    def settle(self, text: str, entities: list[Entity]) -> list[Entity]:
        return [
            one if one.is_clear else one._replace(type=self._types.get(text[one.start : one.end], one.type))
            for one in entities
        ]
