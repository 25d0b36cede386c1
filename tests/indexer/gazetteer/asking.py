from indexer.gazetteer.linking import About, Occurrence, link
from search import naming


def links(*texts, type="place", place="", title="", language="da", year=1883, ruled=None):
    occurrences = [Occurrence(type, text, 1, number * 10) for number, text in enumerate(texts)]
    found = link(occurrences, About(place, title, language, year), ruled or {})
    return [found.get((type, naming.key(text))) for text in texts]


def pins(*texts, **about):
    return [one and one.place for one in links(*texts, **about)]


def pinned(text, **about):
    [place] = pins(text, **about)
    return place and place.name
