import pytest

from search import periods


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("1883", (1883, 1883)),
        ("1883-1891", (1883, 1891)),
        ("1883 – 1891", (1883, 1891)),
        ("1883–91", (1883, 1891)),
        ("1883/84", (1883, 1884)),
        ("1898-02", (1898, 1898)),
        ("1898–02", (1898, 1902)),
        ("1883 til 1891", (1883, 1891)),
        ("ca. 1800", (1795, 1805)),
        ("12.03.1795", (1795, 1795)),
        ("12.03.1795-4.5.1801", (1795, 1801)),
        ("1795-06", (1795, 1795)),
        ("1935-08-02", (1935, 1935)),
        ("19350802", (1935, 1935)),
        ("1935-08-02T00:00:00Z", (1935, 1935)),
        ("17. mai 1814", (1814, 1814)),
        ("1880-årene", (1880, 1889)),
        ("1700-tallet", (1700, 1799)),
        ("1883–91.", (1883, 1891)),
        ("1795-3", (1795, 1795)),
        ("1883-5-1", (1883, 1883)),
        ("1800-talets slut", (1800, 1899)),
        ("1820- og 30-årene", (1820, 1839)),
        ("fra 1883 til 1891", (1883, 1891)),
        ("[1815]", (1815, 1815)),
    ],
)
def test_periods_as_people_write_them(text, years):
    assert periods.parse(text)[1:] == years


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("i fjor", "no year"),
        ("fra 1883", "open end"),
        ("1883-?", "open end"),
        ("1883-19891", "neither"),
        ("12.03.95", "no year"),
        ("1891-1883", "ends before"),
        ("før 1800", "open end"),
        ("31.31.1800", "calendar"),
    ],
)
def test_what_cannot_be_a_period_is_explained(text, cause):
    with pytest.raises(periods.PeriodError, match=cause):
        periods.parse(text)
