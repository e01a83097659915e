import csv
import io
from itertools import zip_longest

import numpy as np
import pytest

from inrush_core import DataError
from inrush_water.sheets import read_table
from water.sheets.four_samples import (
    CLEAN,
    HEADER,
    IDS,
    IONS,
    MEQ,
    MG,
    PERCENT,
    SOURCES,
    assert_four,
    body,
    cells,
    said,
)  # fmt: skip

NAMES = ",".join(IONS)
MEAN = cells(MG.mean(axis=0))
SIDE_BY_SIDE = np.stack([PERCENT, MEQ, MG], axis=2).reshape(4, 18)
THREE_ROWS = "".join(
    f"{name},{source},meq/L,{cells(MEQ[row])}\n,,mg/L,{cells(MG[row])}\n,,meq%,{cells(PERCENT[row])}\n"
    for row, (name, source) in enumerate(zip(IDS, SOURCES, strict=True))
)


def turned(text):
    out = io.StringIO()
    csv.writer(out).writerows(zip_longest(*csv.reader(io.StringIO(text)), fillvalue=""))
    return out.getvalue()


def long_rows(form, numbers=MG):
    return "".join(
        form.format(
            id=IDS[row], source=SOURCES[row], ion=ion, value=numbers[row, at], n=row * 6 + at
        )
        for row in range(4)
        for at, ion in enumerate(IONS)
    )


LAYOUTS = {
    "titles": "某矿水质分析成果表\n送样单位：一矿,,,日期：2024-03-05\n\n" + CLEAN,
    "a title that names ions": "Ca, Mg and others, 2024\n" + CLEAN,
    "empty rows and columns": "".join(
        f",{line.replace(',', ',,', 3)},\n,,\n" for line in CLEAN.split()
    ),
    "units row": HEADER + "单位,,meq/L,meq/L,meq/L,meq/L,meq/L,meq/L\n" + body(MEQ),
    "units row with one cell": HEADER + ",,meq/L,,,,,\n" + body(MEQ),
    "units above": ",,meq/L,meq/L,meq/L,meq/L,meq/L,meq/L\n" + HEADER + body(MEQ),
    "unit in the title": "表1 水质分析结果 (meq/L)\n" + HEADER + body(MEQ),
    "unit in a corner": ",,,,,,,单位：毫克当量/升\n" + HEADER + body(MEQ),
    "unit in a footnote": HEADER + body(MEQ) + "\nNote: all values in meq/L\n",
    "a quantity in a footnote": CLEAN + "注：矿化度大于 1 g/L 为微咸水\n",
    "groups": f"编号,水源,阳离子/(meq·L-1),,,阴离子/(meq·L-1),,\n,,{NAMES}\n" + body(MEQ),
    "two languages": "编号,水源,钾钠,钙,镁,氯,硫酸根,重碳酸根\n" + CLEAN,
    "name over two rows": f"Sample,Water,{NAMES}\nID,source,,,,,,\n" + body(),
    "three units side by side": f"编号,水源,{',,,'.join(IONS)},,\n,{',meq%,meq/L,mg/L' * 6}\n"
    + body(SIDE_BY_SIDE),
    "three blocks": f"编号,水源,毫克当量%,,,,,,meq/L,,,,,,mg/L,,,,,\n,,{NAMES},{NAMES},{NAMES}\n"
    + body(PERCENT, MEQ, MG),
    "three rows to a sample": f"编号,水源,单位,{NAMES}\n" + THREE_ROWS,
    "numbered columns": HEADER + "1,2,3,4,5,6,7,8\n" + body(),
    "summaries": CLEAN + "".join(f"{name},,{MEAN}\n" for name in ["n", "Mean (n=4)", "Max.", "SD"]),
    "summaries of each source": CLEAN.replace("S1", f",奥灰水平均值,{MEAN}\nS1")
    + f"最大值,,{MEAN}",
    "limits": HEADER
    + "检出限,,1,1,1,1,1,1\n"
    + body()
    + "WHO limit,,200,75,50,250,250,-\nⅢ类标准,,≤200,,,≤250,≤250,",
    "header on each page": CLEAN.replace("S1", "第 1 页\n" + HEADER + "S1"),
    "headings between": CLEAN.replace("A1", "奥灰水\nA1").replace("S1", "砂岩水\nS1"),
    "signatures": CLEAN + "化验：张三,,,审核：李四,,2024,,\n* sampled twice\n以下空白\n",
    "ditto": CLEAN.replace("A2,奥灰水", "A2,同上"),
    "unnamed first column": CLEAN.replace("sample", ""),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(read, workbook, name):
    assert_four(read(LAYOUTS[name]))
    assert_four(read_table(workbook(data=LAYOUTS[name])))


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts_with_samples_across(read, name):
    assert_four(read(turned(LAYOUTS[name])))


def test_a_report_with_samples_across(read):
    rows = [
        f"{at + 1},{ion},GB/T 5750,0.01,{cells(MEQ[:, at])},meq/L\n" for at, ion in enumerate(IONS)
    ]
    text = "检测报告\n序号,检测项目,检测方法,检出限,检测结果,,,,单位\n,,,,A1,A2,S1,S2,\n" + "".join(
        rows
    )
    assert_four(read(text + "注：仅对来样负责\n"), sources=(None,) * 4)


def test_rows_that_are_left_out_are_named(read):
    assert "6 (n), 7 (Mean (n=4)), 8 (Max.), 9 (SD)" in said(read(LAYOUTS["summaries"]).notes)


def test_names_that_only_resemble_a_summary_are_samples(read):
    table = read("sample,source,Ca,Mg\nSD,Max,1,2\nMIN-1,SD,1,2\nN,Mean,3,4\n注浆孔1,a,3,\n")
    assert table.ids == ("SD", "MIN-1", "N", "注浆孔1")


def test_a_sample_without_values_stays_a_sample(read):
    table = read(CLEAN + "X1,,,,,,,\nX2,,-,-,-,-,-,-\n")
    assert table.ids == (*IDS, "X1", "X2")


@pytest.mark.parametrize(
    "between",
    [
        "sample,source,Ca,Na+K,Mg,Cl,SO4,HCO3\n",
        ",,meq/L,meq/L,meq/L,meq/L,meq/L,meq/L\n",
        "In meq/L:\n" + HEADER,
    ],
)
def test_a_second_table_is_refused(read, between):
    with pytest.raises(DataError, match="starts at row 6"):
        read(CLEAN + between + body(MEQ), tolerant=True)


def test_merged_cells(workbook):
    text = f"编号,水源,{NAMES}\n,,meq/L,,,,,\n" + body(MEQ).replace("2,奥灰水", "2,").replace(
        "2,砂岩水", "2,"
    )
    path = workbook(data=text, merges=["A1:A2", "B1:B2", "C2:H2", "B3:B4", "B5:B6"])
    assert_four(read_table(path))


def test_sodium_and_potassium_merged_into_one_value(workbook):
    path = workbook(data="sample,K,Na,Ca\nA,3,43,1\nB,57.5,,1\n", merges=["B3:C3"])
    assert read_table(path).values["Na+K"].tolist() == [46, 57.5]


def test_labels_written_once_in_a_text_file_are_pointed_out(read):
    table = read(CLEAN.replace("2,奥灰水", "2,").replace("2,砂岩水", "2,"))
    assert table.sources == ("奥灰水", None, "砂岩水", None)
    assert "merged" in said(table.notes)


LONG = {
    "unit column": "样品编号,水源,检测项目,单位,检测结果\n"
    + long_rows("{id},{source},{ion},meq/L,{value}\n", MEQ),
    "unit in the header": "id,source,analyte,Value (meq/L)\n"
    + long_rows("{id},{source},{ion},{value}\n", MEQ),
    "unknown name column": "key,source,parameter,value\n"
    + long_rows("{id},{source},{ion},{value}\n"),
    "row numbers": "序号,sample,source,parameter,value\n"
    + long_rows("{n},{id},{source},{ion},{value}\n"),
    "two units": "sample,source,parameter,value,unit\n"
    + long_rows("{id},{source},{ion},{value},meq/L\n", MEQ)
    + long_rows("{id},,{ion},{value},mg/L\n"),
}


@pytest.mark.parametrize("name", LONG)
def test_long_form(read, name):
    assert_four(read(LONG[name]))


def test_long_form_with_two_values_for_one_sample(read):
    with pytest.raises(DataError, match=r"row 26, column E \(Ca\): '99'.*row 3"):
        read(LONG["row numbers"] + "24,A1,奥灰水,Ca,99\n")


def test_long_form_keeps_dates_apart_and_reads_qualifiers(read):
    table = read("well,date,analyte,qualifier,result\nW,2024-01-05,Ca,,8\nW,2024-06-05,Ca,<,1\n")
    assert (table.sites, table.values["Ca"].tolist()) == (("W", "W"), [8, 0.5])


def test_a_report_of_one_sample(read):
    text = "项目,结果,项目,结果\nK+Na,46,Cl,35.5\nCa,120.2,SO4,240.2\nMg,36.5,HCO3,305.1\n"
    np.testing.assert_array_equal(read(text).matrix(IONS), MG[:1])
    text = "离子,mg/L,meq/L,%\n" + turned(
        "\n".join([NAMES, *map(cells, [MG[0], MEQ[0], PERCENT[0]])])
    )
    np.testing.assert_array_equal(read(text).matrix(IONS), MG[:1])


@pytest.mark.parametrize(
    "row",
    [
        "X,,46,120,2,36.5,35.5,240.2,305.1",
        "X,,46,36.5,35.5,240.2,305.1",
        "X,46,120.2,36.5,35.5,240.2,305.1",
    ],
)
def test_a_separator_too_many_or_too_few_spoils_only_its_row(read, row):
    table = read(CLEAN + row, tolerant=True)
    assert "row 6: it has" in table.broken[4].text()
    assert_four(table.take(np.arange(4)))


def test_empty_cells_left_off_the_end_are_only_missing(read):
    table = read(HEADER.strip() + ",pH\n" + body())
    assert_four(table)
    assert np.isnan(table.values["pH"]).all()


@pytest.mark.parametrize(
    "text", ["id,A,B\nCa,1,2,5\nMg,3,4", "id,A,B\nCa,1\nMg,3,4", "id,parameter,value\nA,Ca,1,5"]
)
def test_a_shifted_row_that_could_hit_any_sample_is_refused(read, text):
    with pytest.raises(DataError, match="row 2: it has"):
        read(text, tolerant=True)


@pytest.mark.parametrize("label", ["", "单位"])
def test_a_row_of_unknown_units_is_not_ignored(read, label):
    with pytest.raises(DataError, match="not understood"):
        read(HEADER + f"{label}," + ",mg/100mL" * 6 + "\n" + body(), tolerant=True)


def test_bad_and_sparse_samples_do_not_pass_for_notes(read):
    table = read(CLEAN + "source water,,46,,,,,\n,,a,b,c,d,e,f\n突水点,,,,,,,\n", tolerant=True)
    assert (table.ids[4:], list(table.broken)) == (("source water", "#6", "突水点"), [5])


def test_a_numbered_mean_is_not_a_source(read):
    assert read("编号,水源,Ca,Mg\n1,奥灰,1,2\n2,平均值,1,2\n").sources == ("奥灰",)


def test_a_bare_list_of_one_samples_values(read):
    assert read("Ca,2,meq/L\nMg,1,meq/L\n").values["Ca"].tolist() == [40.078]
