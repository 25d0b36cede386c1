"""Says where the pixels of a page are to be had, whether we serve them or another archive does."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from iiif import addresses, image_request, tiles
from search.models import Page, serves_its_scan
from search.transcript import Box


class Piece(NamedTuple):
    """An image, and the part of the canvas that it covers."""

    url: str
    box: Box


class Scan(msgspec.Struct, omit_defaults=True, frozen=True):
    """An image and its service. Its size may differ from its canvas's."""

    url: str
    """Of the whole image."""
    width: int
    height: int
    service: str = ""
    version: int = 3
    level: int = 2
    most_width: int | None = None
    sizes: tuple[tuple[int, int], ...] = ()
    tile: tuple[int, int] | None = None
    scale_factors: tuple[int, ...] = ()
    named_hosts: tuple[str, ...] = ()
    """Those that the operator named when loading it, from which its pixels may be fetched later."""

    @classmethod
    def find(cls, page_id: int, canvas: tuple[int, int], is_local: bool, remote: dict[str, Any] | None) -> Scan | None:
        if not is_local:
            return msgspec.convert(remote, cls) if remote else None
        service = addresses.image_service(page_id)
        return cls(
            f"{service}/full/max/0/default.jpg",
            *canvas,
            service,
            most_width=image_request.largest_size(*canvas)[0],
        )

    @classmethod
    def of(cls, page: Page) -> Scan | None:
        return cls.find(page.id, (page.width, page.height), serves_its_scan(page), page.remote_scan)

    def pieces(self, canvas: tuple[int, int], region: Box, pixels: int) -> list[Piece]:
        """The fewest images that show a region of the canvas about `pixels` wide."""
        scale_x, scale_y = self.width / canvas[0], self.height / canvas[1]
        x, y = int(region[0] * scale_x), int(region[1] * scale_y)
        width = max(min(round(region[2] * scale_x), self.width - x), 1)
        height = max(min(round(region[3] * scale_y), self.height - y), 1)
        if self.service and self.level:
            size = f"{min(pixels, width, self.most_width or width)},"
            return [Piece(self._request((x, y, width, height), size), region)]
        if self.tile and not (self.sizes and (width, height) == (self.width, self.height)):
            return [
                Piece(
                    url,
                    (
                        round(left / scale_x),
                        round(top / scale_y),
                        math.ceil(w / scale_x),
                        math.ceil(h / scale_y),
                    ),
                )
                for url, (left, top, w, h) in self._tiles((x, y, width, height), width / pixels, self.tile)
            ]
        whole = (0, 0, *canvas)
        if self.sizes:
            ample = [size for size in self.sizes if size[0] >= pixels * self.width / width]
            return [
                Piece(
                    self._request((0, 0, self.width, self.height), self._size(*min(ample, default=max(self.sizes)))),
                    whole,
                )
            ]
        return [Piece(self.url, whole)]

    def whole(self, canvas: tuple[int, int], pixels: int) -> str:
        """One image of the whole page, as near to `pixels` wide as can be had."""
        for width in (pixels, 1):
            if len(pieces := self.pieces(canvas, (0, 0, *canvas), width)) == 1:
                return pieces[0].url
        return self.url

    def tile_source(self) -> dict[str, Any]:
        """For OpenSeadragon, which is thus spared asking a server that may not allow it to."""
        if not self.service or not (self.level or self.tile):
            return {
                "type": "image",
                "url": self.whole((self.width, self.height), self.width),
                "buildPyramid": False,
            }
        width, height = self.tile or (512, 512)
        factors = self.scale_factors or tiles.scale_factors(self.width, self.height)
        profile = f"level{self.level}" if self.version == 3 else f"http://iiif.io/api/image/2/level{self.level}.json"
        return {
            "@context": f"http://iiif.io/api/image/{self.version}/context.json",
            "id" if self.version == 3 else "@id": self.service,
            "protocol": "http://iiif.io/api/image",
            "profile": profile if self.version == 3 else [profile],
            "width": self.width,
            "height": self.height,
            "tiles": [{"width": width, "height": height, "scaleFactors": factors}],
        }

    def _tiles(self, region: Box, shrink: float, tile: tuple[int, int]) -> Iterator[tuple[str, Box]]:
        factor = max((f for f in self.scale_factors if f <= shrink), default=min(self.scale_factors, default=1))
        x, y, width, height = region
        step_x, step_y = tile[0] * factor, tile[1] * factor
        for top in range(y - y % step_y, y + height, step_y):
            for left in range(x - x % step_x, x + width, step_x):
                box = left, top, min(step_x, self.width - left), min(step_y, self.height - top)
                yield (
                    self._request(box, self._size(math.ceil(box[2] / factor), math.ceil(box[3] / factor))),
                    box,
                )

    def _size(self, width: int, height: int) -> str:
        """A level-0 service has files, so the size must be spelled as its version's canonical form."""
        if self.version == 3:
            return "max" if width == self.width else f"{width},{height}"
        return "full" if width == self.width else f"{width},"

    def _request(self, region: Box, size: str) -> str:
        area = "full" if region == (0, 0, self.width, self.height) else ",".join(map(str, region))
        return f"{self.service}/{area}/{size}/0/default.jpg"
