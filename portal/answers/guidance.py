"""The archive's help pages, as something that a question can be answered from."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from urllib.parse import quote

from iiif.addresses import local
from portal.answers import stems
from portal.branding.help import MARKDOWN
from portal.branding.models import HelpPage
from search import database
from search.meaning import vectors
from search.meaning.embedder import Embedder
from search.meaning.passages import Document, Passage, Whole

_WORDS_WEIGHT = 0.45  # As much as words can add to a page's passage of this length.
_EMBEDDED_AT_ONCE = 40
_COMPARED = 20


@dataclass(eq=False)
class Guide(Document):
    id: int
    title: str
    slug: str
    language: str
    markdown: str

    @property
    def route(self) -> str:
        """Of this translation, whatever the reader's language is."""
        return f"/help/{self.slug}/?language={self.language}"

    @cached_property
    def whole_words(self) -> list[Whole]:
        words: list[Whole] = []
        for token in MARKDOWN.parse(self.markdown):
            parts = [
                " " if one.type.endswith("break") else one.content * (one.type != "image")
                for one in token.children or ()
            ]
            own = ("".join(parts) if token.children else token.content).split()
            for n, word in enumerate(own, 1):
                words.append(Whole(word, len(words), len(words), n == len(own) or word[-1] in ".!?"))
        return words

    @cached_property
    def words(self) -> list[str]:
        return [word.text for word in self.whole_words]

    @cached_property
    def by_digest(self) -> dict[int, Passage[Guide]]:
        return {one.digest: one for one in self.passages()}


def address_of(passage: Passage[Guide]) -> str:
    """Browsers mark the words that a text fragment names."""
    ends = passage.words[:2], passage.words[2:][-2:]
    named = ",".join(quote(" ".join(words), safe="").replace("-", "%2D") for words in ends if words)
    return f"{local(passage.within.route)}#:~:text={named}"


def every() -> dict[int, Guide]:
    return {
        page.id: _guide(page.id, page.title, page.slug, page.language, page.text) for page in HelpPage.objects.all()
    }


_guide = lru_cache(maxsize=1000)(Guide)


def embed_some(model: Embedder) -> dict[int, Passage[Guide]]:
    """Brings the vectors some way up to date, and returns every passage by its digest."""
    passages = {digest: one for guide in every().values() for digest, one in guide.by_digest.items()}
    known = {digest for (digest,) in database.rows("SELECT digest FROM search_guidance")}
    if gone := known - passages.keys():
        database.rows("DELETE FROM search_guidance WHERE digest = ANY(%s::bigint[])", [list(gone)])
    for digest in islice(passages.keys() - known, _EMBEDDED_AT_ONCE):
        vector = vectors.written(model.passage(passages[digest].text))
        database.rows("INSERT INTO search_guidance VALUES (%s, %s::halfvec) ON CONFLICT DO NOTHING", [digest, vector])
    return passages


def find(question: str, model: Embedder) -> list[tuple[Passage[Guide], float]]:
    """Each with a score like that of a page's passage."""
    if not (passages := embed_some(model)):
        return []
    nearest = database.rows(
        f"SELECT digest, -(vector <#> %s::halfvec) FROM search_guidance ORDER BY 2 DESC LIMIT {_COMPARED}",
        [vectors.written(model.question(question))],
    )
    wanted = stems.telling(question)
    return [
        (one, model.likeness(cosine) + _WORDS_WEIGHT * stems.share(wanted, one.text))
        for digest, cosine in nearest
        if (one := passages.get(digest))
    ]
