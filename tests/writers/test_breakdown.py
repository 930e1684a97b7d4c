import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers.made import jaguars, with_fields

from conspectus import ConspectusError
from conspectus.writers.breakdown import count_by


def totals(*values):
    breakdown = count_by(with_fields(*({"x": value} for value in values)), "x")
    return list(zip(breakdown.values, breakdown.totals, strict=True))


def test_each_concept_is_counted_by_the_field_in_any_letter_case():
    assert count_by(jaguars(), " YEAR").to_dict() == {
        "field": "Year",
        "values": ("2019", "2020", "2021", "(none)"),
        "totals": (1, 1, 2, 1),
        "concepts": {"c1": (0, 1, 2, 0), "c2": (1, 0, 1, 0), "c3": (0, 1, 1, 0)},
        "other": (0, 0, 0, 1),
    }


def test_numbers_are_in_numeric_order_however_they_are_held():
    assert totals("10", 9, 10.0, "n/a", -1.5) == [("-1.5", 1), ("9", 1), ("10", 2), ("n/a", 1)]


def test_words_are_commonest_first_and_differ_not_by_case():
    assert totals("App", "Web", "web ", "Web") == [("Web", 3), ("App", 1)]


def test_a_list_counts_once_under_each_of_its_values():
    assert totals(["a", "b", "a"], "b; c", []) == [("b", 2), ("a", 1), ("c", 1), ("(none)", 1)]


def test_an_entity_is_no_list():
    assert totals("R&amp;D", "Caf&eacute; life") == [("Caf&eacute; life", 1), ("R&amp;D", 1)]


@pytest.mark.parametrize(
    "date",
    [
        datetime.date(2021, 3, 4),
        datetime.datetime(2021, 3, 4, 5, 6),
        "2021-03-04",
        "2021-03-04T05:06:07.123Z",
        "2021/03",
        "04/03/2021",
        "4.3.2021 10:15",
        "March 4th, 2021",
        "2021 Mar 4",
        "Thu, 04 Mar 2021 05:06:07 +0000",
        "04/Mar/21 5:06 AM",
        "3/4/21 10:15",
    ],
)
def test_dates_are_counted_by_year(date):
    assert totals(date, "2020-12-31") == [("2020", 1), ("2021", 1)]


def test_versions_and_prices_are_not_dates():
    assert totals("2021.5", "1999.99") == [("1999.99", 1), ("2021.5", 1)]
    assert totals("1.2.10", "1.2.11") == [("1.2.10", 1), ("1.2.11", 1)]


def test_missing_values_share_the_last_column():
    assert totals(None, "", " ", float("nan"), "a") == [("a", 1), ("(none)", 4)]


def test_a_dotted_path_runs_through_mappings_and_lists():
    result = with_fields({"Authors": [{"Land": "FR"}, {"Land": "DE"}]}, {"other": 1})
    assert count_by(result, "authors.land").values == ("DE", "FR", "(none)")


def test_rare_values_beyond_the_limit_share_a_column():
    counted = totals(*(f"v{n}" for n in range(250)))
    assert len(counted) == 201
    assert counted[-1] == ("(other values)", 50)


def test_an_unknown_field_is_refused_with_the_known_ones():
    with pytest.raises(ConspectusError, match=r"no field product.*Title, Year") as refusal:
        count_by(jaguars(), "product")
    assert refusal.value.code == "unknown_field"


@given(st.lists(st.none() | st.integers() | st.floats() | st.dates() | st.text("ab1 .-/")))
def test_single_values_add_up_to_the_number_of_documents(values):
    assert sum(count for _, count in totals(*values)) == len(values)
