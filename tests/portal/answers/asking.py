import lxml.html

from tests.driving import reader

FIRE = "Hvor mange hus ble ødelagt i brannen?"


def ask(question=FIRE, *, by=None, status=200, **more):
    response = (by or reader()).post("/api/v1/ask", {"question": question, **more}, content_type="application/json")
    assert response.status_code == status, response.content
    return response.json()


def again(answer, *, by=None):
    return (by or reader()).get(f"/api/v1/ask/{answer['conversation']}")


def marked(url, *, by=None):
    """The words that a link opens on."""
    page = lxml.html.fromstring((by or reader()).get(url).text)
    return " ".join(page.xpath("//mark/text()"))
