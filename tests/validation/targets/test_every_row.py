"""Every line and column of a results file is judged, or named with its reason."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cauchit_ref import cauchy
from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.catalog import SYNONYMS

COLUMNS = ("function", "x", "loc", "scale", "value")


def judge(folder, lines, **options):
    (path := folder / "results.csv").write_text("\n".join(lines) + "\n")
    return certify(results=path, dtype="float64", **options)


def cells(x, *, factor=1):
    value = float(cauchy.cdf(x, loc=3, scale=2)) * factor
    return dict(zip(COLUMNS, map(str, ("cauchy.cdf", x, 3, 2, value)), strict=True))


@st.composite
def joined_files(draw):
    """Return the lines of some files end to end, and the numbers of those that are rows."""
    lines, rows = [], []
    for _ in range(draw(st.integers(1, 3))):
        join = draw(st.sampled_from(",;\t")).join
        order = draw(st.permutations([*COLUMNS, *draw(st.sets(st.sampled_from(["note", "id"])))]))
        names = (draw(st.sampled_from([name, *SYNONYMS.get(name, ())])) for name in order)
        lines.append(join(map(draw(st.sampled_from([str, str.upper, '"{}"'.format])), names)))
        for _ in range(draw(st.integers(1, 4))):
            lines += draw(st.lists(st.sampled_from(["", '# 5" wide', join([""] * 3)]), max_size=2))
            row = cells(len(lines) + 0.25) | {"note": "fine", "id": "7"}
            lines.append(join(row[name] for name in order))
            rows.append(len(lines))
    return lines, rows


def named_lines(report):
    listed = re.findall(r"line ([\d, -]+)\.", " ".join(report.notes))
    ends = (each.split("-") for each in ", ".join(listed).split(", ") if each)
    return {line for each in ends for line in range(int(each[0]), int(each[-1]) + 1)}


@given(joined_files())
def test_right_rows_all_count_however_they_are_laid_out(tmp_path_factory, file):
    lines, rows = file
    report = judge(tmp_path_factory.getbasetemp(), lines)
    assert (report.passed, report.result("cauchy.cdf").points) == (True, len(rows))
    assert named_lines(report) == {n for n, line in enumerate(lines, 1) if line.startswith("#")}


@given(joined_files(), st.data())
def test_damage_never_drops_a_row_without_a_word(tmp_path_factory, file, data):
    lines, rows = file
    for _ in range(data.draw(st.integers(1, 2))):
        index = data.draw(st.sampled_from(rows)) - 1
        at = data.draw(st.integers(0, len(lines[index])))
        lines[index] = (
            lines[index][:at] + data.draw(st.sampled_from('""#,;\t ')) + lines[index][at:]
        )
    try:
        report, message = judge(tmp_path_factory.getbasetemp(), lines), "line 1"
    except NoVerdictError as error:
        report, message = None, str(error)
    assert re.search(r"line \d|digits", message)
    if report:
        points = sum(result.points for result in report.results)
        assert points + len(named_lines(report) & set(rows)) == len(rows)


def test_an_unknown_column_of_numbers_may_be_a_missing_parameter(tmp_path):
    lines = ["function,x,width,value", "cauchy.cdf,2,2,0.75"]
    with pytest.raises(NoVerdictError, match="unknown column 'width'"):
        judge(tmp_path, lines)


def test_one_function_by_name_supplies_the_column(tmp_path):
    assert judge(tmp_path, ["p,expected", "0.75,1"], functions="cauchy.ppf").passed


def test_in_a_table_of_15_digits_the_row_that_is_really_wrong_leads(tmp_path):
    rows = [cells(x, factor=1 + 3e-11 * (x == 17.5)) for x in np.arange(-100, 100, 0.5).tolist()]
    lines = [",".join([*list(row.values())[:-1], f"{float(row['value']):.15g}"]) for row in rows]
    report = judge(tmp_path, [",".join(COLUMNS), *lines])
    assert report.result("cauchy.cdf").findings[0].example.args == (17.5, 3, 2)
    assert re.search(r"cauchy\.cdf\(.*?\)", str(report))[0].startswith("cauchy.cdf(17.5")


def test_an_unknown_column_of_numbers_may_be_the_value(tmp_path):
    lines = ["x,loc,scale,expected,computed", "1,0,1,0.75,0.7"]
    with pytest.raises(NoVerdictError, match="no column value, and the unknown column 'computed'"):
        judge(tmp_path, lines, functions="cauchy.cdf")


def test_row_names_need_no_column_of_functions(tmp_path):
    assert judge(tmp_path, ['"x" "value"', '"1" -1 0.25', '"2" 1 0.75'], functions="cauchy.cdf")


def test_values_with_a_fixed_number_of_places_get_no_verdict(tmp_path):
    lines = ["x,value", *(f"{x},{cauchy.cdf(x):.4f}" for x in (-1e6, -30.0, 2.0))]
    with pytest.raises(NoVerdictError, match="4 digits after the point"):
        judge(tmp_path, lines, functions="cauchy.cdf")


def test_a_table_of_ours_with_results_beside_it_is_not_judged_by_our_column(tmp_path):
    with pytest.raises(NoVerdictError, match="both value and got have numbers"):
        judge(tmp_path, ["x,value,got", "1,0.75,0.7"], functions="cauchy.cdf")
    assert not judge(
        tmp_path, ["x,value,expected", "1,0.7123456789012345,0.75"], functions="cauchy.cdf"
    )
    assert judge(tmp_path, ["x,value,result", "1,0.75,ok"], functions="cauchy.cdf")


def test_a_column_named_for_the_argument_is_not_passed_over_for_x(tmp_path):
    with pytest.raises(NoVerdictError, match="both x and p have numbers"):
        judge(tmp_path, ["p,x,value", "0.75,1,1"], functions="cauchy.ppf")
    assert judge(tmp_path, ["p,x,value", "0.75,1,0.75"], functions="cauchy.cdf")


def test_the_rows_of_a_function_that_was_left_empty_are_named(tmp_path):
    lines = [",".join(COLUMNS), ",".join(cells(1).values()), *["cauchy.sf,1,3,2,"] * 3]
    report = judge(tmp_path, lines)
    assert (report.passed, named_lines(report)) == (True, {3, 4, 5})
