import msgspec
from django.http import HttpResponse

HEADERS = {"Content-Type": "application/json", "Access-Control-Allow-Origin": "*"}


def answer(body: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(body), status=status, headers=HEADERS)
