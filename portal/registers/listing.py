from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def of_all(request: HttpRequest) -> HttpResponse:
    return render(request, "registers/register.html")
