"""Reads what staff's plain forms send."""

from django.http import HttpRequest


def text(request: HttpRequest, name: str) -> str:
    return " ".join(request.POST.get(name, "").replace("\0", "").split())


def number(given: str | None) -> int:
    """0 for what is not one."""
    return int(given) if given and given.isdecimal() and len(given) < 20 and int(given) < 2**63 else 0


def numbers(request: HttpRequest, name: str) -> list[int]:
    return list(filter(None, map(number, request.POST.getlist(name))))
