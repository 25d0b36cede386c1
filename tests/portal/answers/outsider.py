"""This feature's part of the outsider's walk in test_canaries."""

from portal.answers import answering
from portal.answers.models import Conversation
from portal.models import User
from search.models import RelatedWords
from tests.driving import run

_ID = "0" * 32
ADDRESSES = f"""
    /ask/ /ask/?q=felles&source=gjemt-a /ask/question /ask/{_ID}/ /ask/{_ID}/1/rating /ask/{_ID}/delete
    /api/v1/ask /api/v1/ask/{_ID} /api/v1/ask/{_ID}/1/rating /p/{{id}}/similar /api/v1/sources/{{slug}}/pages/{{n}}/similar
    /?s=en+gul+fugl&meaning=1 /?s=felles+Ole&meaning=1&periodFrom=1700 /?s=kanarifugel&meaning=1&source=gjemt-a
    /api/v1/search?s=felles+i+nord&meaning=1 /api/v1/search?s=fugl&meaning=1&name={{name}}
"""
SEARCHING_ADDRESSES = ""


def plant():
    """An answer that staff were given, in a conversation that is then open to all."""
    assert run("meaning", "on", "--wait").status == 0
    RelatedWords.objects.create(form="felles", related=["kanarifugl", "kanariside", "kanarinavn"])
    conversation = Conversation(id=_ID, user=User.objects.create(username="spørrer", is_staff=True))
    list(answering.ask(conversation.user, "felles Ole i nord", conversation, None, {}))
    assert conversation.turns.get().answer.claims
    Conversation.objects.update(user=None)
