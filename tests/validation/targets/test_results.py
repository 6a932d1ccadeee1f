import gzip
import io
import os
import shutil
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.catalog import CATALOG, choose
from cauchit_ref.validation.spelling import parse, spell
from cauchit_ref.validation.tables.inputs import write_csv
from cauchit_ref.validation.targets.results import ResultsTarget

CLEAN = """\
function,dtype,x,x1,loc,scale,value
cauchy.cdf,float64,-5000000000000000,,0,1,6.3661977236758136e-17
cauchy.cdf,float64,-1e+17,,0,1,0
halfcauchy.ppf,float32,1,,,2.5,Infinity
cauchit.change,float64,1,1.5,,,0.062832958189001184
cauchit.link,float64,2,,,,NaN
cauchit.link,float64,0.25,,,,-1
cauchy.entropy,float64,,,,1,2.5310242469692907
"""


@pytest.fixture
def judge(tmp_path):
    def run(content, **options):
        path = tmp_path / "results.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return certify(results=path, **options)

    return run


def each_row(change, text=CLEAN):
    return "".join(change(i, line.split(",")) + "\n" for i, line in enumerate(text.splitlines()))


def with_commas(cells):
    return [*cells[:2], *(cell.replace(".", ",") for cell in cells[2:])]


VARIANTS = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "decimal commas": each_row(lambda i, cells: ";".join(with_commas(cells))),
    "quoted commas": each_row(lambda i, cells: ",".join(f'"{c}"' for c in with_commas(cells))),
    "title": f'Résultats de la "puce,,\n\n{CLEAN},,,,,,\n\n'.encode("latin-1"),
    "order and case": each_row(lambda i, cells: ", ".join(cells[::-1]).upper()),
    "write.csv": each_row(lambda i, cells: ",".join([f'"{i or ""}"', *(c or "NA" for c in cells)])),
    "write.table": each_row(
        lambda i, cells: " ".join([f'"{i}"'] * bool(i) + [cell or "NA" for cell in cells])
    ),
    "spellings": CLEAN.replace("Infinity", "Inf").replace("NaN", "NA").replace("1.5", "0x1.8p+0"),
    "pandas NaN": CLEAN.replace("NaN", ""),
    "error outside the domain": CLEAN.replace("NaN", "#NUM!"),
    "more columns": each_row(lambda i, cells: ",".join([*cells, "why" if i == 0 else "a b"])),
    "error in German": CLEAN.replace("NaN", "#ZAHL!"),
    "error in LibreOffice": CLEAN.replace("NaN", "Err:502"),
    "error first, and comments": each_row(lambda i, cells: ",".join(cells[::-1])).replace(
        "NaN", "#NV"
    )
    + "#note, well\n#TODO\n# 1,1,0,,1,float64,cauchy.cdf\n",
    "savetxt": "# " + each_row(lambda i, cells: " ".join(cell or "nan" for cell in cells)),
    "Fortran": CLEAN.replace("e-17", "D-17").replace("-1e+17", "-0.1000+018"),
    "joined files": CLEAN + CLEAN.splitlines()[0],
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_files_as_people_save_them(judge, content):
    expected = judge(CLEAN)
    assert [r.function for r in expected.results if r.failed] == ["cauchy.cdf"]
    assert sum(result.points for result in expected.results) == 7
    assert replace(judge(content), notes=()) == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("cauchy.cfd,float64,1,,0,1,0.75", "did you mean cauchy.cdf"),
        ("cauchy.cdf,double,1,,0,1,0.75", "dtype is 'double'"),
        ("cauchy.cdf,float64,1,,0,1,abc", "value is 'abc'"),
        ("cauchy.cdf,float64,1,,0,,0.75", "needs a number in the column scale"),
        ("cauchy.cdf,float64,1,,0,1,", "the value is empty"),
        ("cauchy.cdf,float64,1,,0,1,0,75", "this has 8.*semicolons"),
        ("cauchy.cdf,float64,1", "7 cells, and this has 3"),
        ('cauchy.cdf,float64,"1,000",,0,1,1', "one decimal mark"),
        ("halfcauchy.cdf,float64,1,,3,1,0.5", "takes no loc"),
        ("x" * 10_001, "longer than 10,000"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_row_gets_file_line_and_cause(judge, row, cause):
    with pytest.raises(NoVerdictError, match=rf"results\.csv, line 9: .*{cause}"):
        judge(f"{CLEAN}{row}\n")


@pytest.mark.parametrize("content", ["", "a,b\n1,2\n", CLEAN.splitlines()[0]])
def test_a_file_without_values_gives_no_verdict(judge, content):
    with pytest.raises(NoVerdictError):
        judge(content)


def test_without_a_dtype_column_the_dtype_must_be_given(judge):
    content = "Function,X,Value\ncauchy.cdf,1,0.75\n"
    assert judge(content, dtype="float32").result("cauchy.cdf", "float32").standard_only
    with pytest.raises(NoVerdictError, match="--dtype"):
        judge(content)


@pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="there is no /dev/zero")
def test_an_endless_file_is_refused():
    with pytest.raises(NoVerdictError, match="line 1: not text"):
        certify(results="/dev/zero")


def test_a_compressed_file_or_a_workbook_is_named(judge):
    with zipfile.ZipFile(workbook := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", CLEAN)
    for content in (gzip.compress(CLEAN.encode()), workbook.getvalue()):
        with pytest.raises(NoVerdictError, match="compressed file or a workbook"):
            judge(content)


@pytest.mark.parametrize(
    "content",
    [
        "value,function,dtype,x\n0.75,cauchy.cdf,float64,1\n#NUM!,cauchy.cdf,float64,-1\n",
        "value | function | dtype | x\n0.75 | cauchy.cdf | float64 | 1\n"
        "#NUM! | cauchy.cdf | float64 | -1\n",
        "function;dtype;x;value\ncauchy.cdf;float64;1;0,75\ncauchy.cdf;float64;-1;#ZAHL!\n",
        "function;dtype;x;value\ncauchy.cdf;float64;-1;#ЧИСЛО!\n".encode("cp1251"),
    ],
)
def test_an_error_value_at_valid_input_fails(judge, content):
    assert judge(content).result("cauchy.cdf").status == "raised"


def test_nothing_but_error_values_is_no_verdict(judge):
    rows = "".join(f"cauchy.cdf,float64,{x},#NAME?\n" for x in range(20))
    with pytest.raises(NoVerdictError, match=r"every point.*Check the formula"):
        judge(f"function,dtype,x,value\n{rows}")


def test_rows_that_a_spreadsheet_lost_are_named(judge):
    rows = ["1,0.75", "#NAME?,#NAME?", "Infinity,#VALUE!", "-Infinity,0"]
    content = "function,x,value\n" + "".join(f"cauchy.cdf,{row}\n" for row in rows) + "#REF!,1,1"
    report = judge(content, dtype="float64")
    assert (report.passed, report.result("cauchy.cdf").points) == (True, 2)
    assert report.notes[0].endswith("a spreadsheet lost: line 3, 4, 6.")


def test_an_input_that_reading_rounded_is_named_only_if_it_was(judge):
    row = "function,dtype,x,value\ncauchy.ppf,float64,{},40.000000000000000\n".format
    text = "0.99204391008797418668173728323316"  # its quantile is 40
    with pytest.raises(NoVerdictError, match="input was rounded to float64"):
        judge(row(text))
    assert not judge(row(f"{float(text):.32g}")).passed


def test_a_float_that_was_written_with_a_tie_rounded_up_is_that_float(judge):
    row = "cauchy.pdf,float64,3731670199675.7695313,0.50000000000000000"  # it ends in ...53125
    assert not judge(f"function,dtype,x,value\n{row}\n").notes


def blank_inputs(name, step=20):
    write_csv(choose([name], "float64"), file := io.StringIO())
    header, *lines = file.getvalue().splitlines(keepends=True)
    return header + "".join(lines[::step])


def filled(name, write_value=spell, write_argument=spell, step=20):
    header, *lines = blank_inputs(name, step).splitlines()
    rows = [line.split(",")[2:6] for line in lines]
    args = np.array([[parse(cell) for cell in row if cell] for row in rows]).T
    with np.errstate(all="ignore"):
        values = CATALOG[name].kernel(*args).tolist()
    return f"{header}\n" + "".join(
        ",".join([name, "float64", *(c and write_argument(parse(c)) for c in row), write_value(v)])
        + "\n"
        for row, v in zip(rows, values, strict=True)
    )


def test_inputs_filled_in_exactly_pass_and_make_a_baseline(judge, tmp_path):
    content, path = filled("halfcauchy.entropy", step=1), tmp_path / "accuracy.json"
    assert judge(content, max_ulp=0.5, save_baseline=path).passed
    header, *rows = content.splitlines(keepends=True)
    assert judge(header + "".join(rows[::-1]), baseline=path).passed
    with pytest.raises(NoVerdictError, match="other inputs"):
        judge(header + "".join(rows[:-99]), baseline=path)


def test_each_crosscutting_region_gets_its_own_points_back(tmp_path):
    function = CATALOG["halfcauchy.isf"]
    (path := tmp_path / "results.csv").write_text(filled(function.name, step=1))
    (target := ResultsTarget(path, [], None)).start()
    found = {region.name: len(args[0]) for region, args, _ in target.own_rows(function, "float64")}
    sizes = {r.name: len(r.points("float64")[0]) for r in function.regions if r.crosscutting}
    assert len(sizes) > 1
    assert sizes.items() <= found.items()


@pytest.mark.parametrize("name", ["cauchy.ppf", "cauchy.logpdf", "cauchit.change"])
def test_too_few_digits_give_no_verdict(judge, name):
    short = "{:.15g}".format
    with pytest.raises(NoVerdictError, match=r"15 significant digits.*%\.17g"):
        judge(filled(name, short, short))


def test_inputs_cut_to_15_digits_give_no_verdict_beside_full_values(judge):
    with pytest.raises(NoVerdictError, match="inputs of at most 15 significant digits"):
        judge(filled("halfcauchy.cdf", spell, "{:.15g}".format))


def test_a_typed_input_of_15_digits_is_judged_as_written(judge):
    row = "halfcauchy.ppf,float64,0.999999999999999,578738609601021.12"
    assert not judge(f"function,dtype,x,value\n{row}\n").passed


def test_too_few_digits_do_not_hide_a_real_error(judge):
    report = judge(filled("halfcauchy.sf", lambda value: f"{1 - (1 - value):.15g}"))
    assert not report.passed
    assert any("but not all" in note for note in report.notes)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_a_round_trip_through_r(tmp_path):
    (tmp_path / "in.csv").write_text(blank_inputs("cauchy.cdf"))
    script = """
        d <- read.csv("in.csv"); d$value <- pcauchy(d$x, d$loc, d$scale)
        write.csv(d, "short.csv")
        for (k in c("x", "loc", "scale", "value")) d[[k]] <- sprintf("%.17g", d[[k]])
        write.csv(d, "full.csv")
    """
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True, capture_output=True)
    assert certify(results=tmp_path / "full.csv").passed
    with pytest.raises(NoVerdictError, match="15 significant digits"):
        certify(results=tmp_path / "short.csv")


def test_rows_in_a_short_dtype_are_judged_unless_the_options_leave_them_out(judge):
    content = f"{CLEAN}cauchy.cdf,bfloat16,1,,0,1,0.5\n"
    assert judge(content).result("cauchy.cdf", "bfloat16").failed
    assert "cauchy.cdf in bfloat16: 2 rows." in judge(content, dtype="float64").notes[0]


@pytest.mark.skipif(not shutil.which("ssconvert"), reason="Gnumeric is not installed")
def test_a_round_trip_through_gnumeric(tmp_path):
    header, *rows = blank_inputs("cauchy.cdf", step=40).splitlines()
    formulas = [f'{row}"=ATAN2(E{n}-C{n},F{n})/PI()"' for n, row in enumerate(rows, 2)]
    (tmp_path / "in.csv").write_text("\n".join([header, *formulas]))
    subprocess.run(["ssconvert", "in.csv", "out.csv"], cwd=tmp_path, check=True)
    assert certify(results=tmp_path / "out.csv").passed


def test_inputs_read_the_same_in_a_long_double():
    rows = [line.split(",") for line in blank_inputs("cauchy.cdf").splitlines()[1:]]
    texts = [row[2] for row in rows if 1e-300 < abs(float(row[2])) < 1e300]
    assert np.array_equal(np.array(texts, np.longdouble), np.array(texts, float))


def test_bounds_beside_x_are_no_ends_of_an_interval(judge):
    content = "function,dtype,x,loc,scale,value,lower,upper\ncauchy.cdf,float64,1,0,1,0.75,0.7,0.8"
    assert judge(content).passed


@pytest.mark.parametrize(
    "title",
    [
        "# loc=1.5",
        "Cauchy, Sigma: 2,5",
        "mu = 0, gamma = 1e-3",
        "Cauchy(0, 3) cdf",
        "HalfCauchy(5)",
        '{"scale": 2}',
        "scale,2",
        "location 0, scale 2",
        "pcauchy(x, 0, 2)",
    ],
)
def test_a_parameter_in_the_title_is_not_taken_for_its_default(judge, title):
    options = {"functions": "cauchy.cdf", "dtype": "float64"}
    with pytest.raises(NoVerdictError, match="line 1: this line gives"):
        judge(f"{title}\nx,value\n1,0.75\n", **options)
    assert judge(f"{title}\nx,loc,scale,value\n1,0,1,0.75\n", **options).passed
    with pytest.raises(NoVerdictError, match="line 3: this line gives"):
        judge(f"x,value\n1,0.75\n# {title}\n1,0.75\n", **options)


@pytest.mark.parametrize("title", ["loc=0, scale=1.0, n=5", "Cauchy(0, 1)", "Location: 12 Main St"])
def test_a_title_may_give_the_defaults_or_no_parameter(judge, title):
    assert judge(f"{title}\nx,value\n1,0.75\n", functions="cauchy.cdf", dtype="float64").passed
