"""Drawing a box on a scan, as review.js lets staff do."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from search.models import Page
from search.transcript import Box

IMAGE_WIDTH = 2600
_SIDES = ("x", "y", "width", "height")


class BoxForm(forms.Form):
    mask = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    x, y, width, height = (forms.IntegerField(required=False) for side in _SIDES)

    def box(self, page: Page) -> Box | None:
        """The part of it that is on the page."""
        if None in (sides := [self.cleaned_data[side] for side in _SIDES]):
            return None
        x, y, width, height = sides
        left, top, right, bottom = max(x, 0), max(y, 0), min(x + width, page.width), min(y + height, page.height)
        return (left, top, right - left, bottom - top) if left < right and top < bottom else None


def board(page: Page) -> dict[str, Any]:
    labels = _("Left"), _("Top"), _("Width"), _("Height")
    return {"page": page, "handle": max(page.width // 90, 4), "sides": list(zip(_SIDES, labels, strict=True))}
