import pytest

from indexer.analysis import dates, recognising


@pytest.mark.parametrize(
    "text", ["Иван живёт в Москве.", "John Smith lives with his wife.", "Jón Sigurðsson bjó í Reykjavík."]
)
def test_a_short_text_in_another_language_is_left_alone(text):
    assert recognising.language_of(text, "") == ""


@pytest.mark.parametrize(
    "text", ["Ole Olsen bor i Bergen.", "Ole Olsen", "Han leste The Times i går.", "Anders bor i Lund."]
)
def test_a_short_nordic_text_is_read(text):
    assert recognising.language_of(text, "")


def test_a_number_of_years_is_no_date():
    assert [one.start for one in dates.find("i 1500 Aar, og i 1814 kom han")] == [17]
