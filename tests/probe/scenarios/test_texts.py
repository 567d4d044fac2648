"""Rows of data are varied by cell, and a text that no longer has their layout is known as such."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from traceback_probe.scenarios.texts import breaks_a_table, delimiter_of, other_tables

ROW = "2024-05-02,shop,3,True\n"
CELLS = st.sampled_from(["", "a", "12", "-1.5", "true"])


@pytest.mark.parametrize("text", ["a,b,c", "one, 2, three", "f(1,2,3)", "1,2", "1,2,3\n4,5", "", 7])
def test_prose_code_and_ragged_lines_are_no_tables(text):
    assert (delimiter_of(text), list(other_tables(text))) == ("", [])


def test_a_single_row_is_repeated_and_its_cells_are_emptied():
    assert set(other_tables(ROW)) == {
        ROW + ROW,
        ",shop,3,True\n",
        "2024-05-02,,3,True\n",
        "2024-05-02,shop,,True\n",
        "2024-05-02,shop,0,True\n",
        "2024-05-02,shop,3,\n",
    }


def test_the_header_stays_as_it_is():
    tables = list(other_tables("a;b;c\n1;2;3\n4;5;6"))
    assert "a;b;c\n4;5;6\n1;2;3" in tables
    assert all(table.startswith("a;b;c\n") for table in tables)


@pytest.mark.parametrize("new", ["2024-05-02,shop,3", "2024-05-02,shop,x,True", "5,shop,3,True"])
def test_another_width_or_sort_of_cell_breaks_a_table(new):
    assert breaks_a_table(ROW, new)


@given(st.text("1a,;\n", max_size=14))
def test_no_variant_breaks_its_table(text):
    assert not any(breaks_a_table(text, table) for table in other_tables(text))


@given(st.sampled_from(",;|"), st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=3))
def test_every_table_has_variants_that_fit_it(delimiter, rows):
    text = "\n".join(delimiter.join(["1", *row]) for row in rows)
    tables = list(other_tables(text))
    assert tables
    assert not any(breaks_a_table(text, table) for table in tables)
