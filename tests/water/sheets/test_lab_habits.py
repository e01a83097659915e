"""Certificates, columns of limits or of < marks, and words that labs mistype."""

import numpy as np
import pytest

from inrush_core import DataError
from inrush_water.sheets import read_table
from water.sheets.four_samples import CLEAN, HEADER, IONS, MEQ, MG, assert_four, body, cells, said

NAMES = ("K++Na+", "Ca2+", "Mg2+", "Cl-", "SO42-", "HCO3-")
LINES = [
    f"{name},{cells([mg, meq, 9])}" for name, mg, meq in zip(NAMES, MG[0], MEQ[0], strict=True)
]


def assert_first(table, name="W-01"):
    assert table.ids == (name,)
    np.testing.assert_allclose(table.matrix(IONS), MG[:1], rtol=2e-3)


@pytest.mark.parametrize(
    "header",
    [
        "分析项目,ρ(B)/(mg/L),c(1/zB)/(mmol/L),x(1/zB)/%",
        "离子,ρ(Bz±)/(mg·L-1),c(1/zBz±)/(mmol·L-1),x(1/zBz±)/%",
        "项目,含量,,\n,毫克/升,毫克当量/升,毫克当量%",
        "Ion,mg/L,meq/L,%",
    ],
)
def test_a_certificate_is_one_sample(read, header):
    lines = [*LINES[:3], "合计,202.7,11,100", *LINES[3:], "合计,580.8,11,100", "pH,7.4,,"]
    table = read("\n".join(["水质分析报告,,,", "样品编号：W-01,,,", header, *lines]))
    assert_first(table)
    assert table.values["pH"][0] == 7.4


def test_a_certificate_without_masses_is_converted(read):
    lines = [f"{name},9,{meq}" for name, meq in zip(NAMES, MEQ[0], strict=True)]
    assert_first(read("\n".join(["项目,x(1/zB)/%,c(1/zB)/(mmol/L)", *lines])), "1")


def test_blocks_side_by_side_under_merged_labels(workbook):
    groups = [("阳离子", "阴离子"), ("", ""), ("", "")]
    lines = [f"{a},{LINES[at]},{b},{LINES[at + 3]}" for at, (a, b) in enumerate(groups)]
    top = "样品编号,W-01,取样地点,11采区\n取样日期,2024.3.5,水源,奥灰水\n"
    header = "分析项目,,mg/L,meq/L,%,分析项目,,mg/L,meq/L,%\n"
    merges = ["A3:B3", "F3:G3", "A4:A6", "F4:F6"]
    table = read_table(workbook(merges, 报告=top + header + "\n".join(lines)))
    assert_first(table)
    assert (table.sites, table.sources) == (("11采区",), ("奥灰水",))
    assert str(table.dates[0]) == "2024-03-05"


def test_a_certificate_that_changes_units_or_samples_is_refused(read):
    with pytest.raises(DataError, match="other headers or units starts at row 5"):
        read("\n".join(["阳离子,mg/L,meq/L,%", *LINES[:3], "阴离子,meq/L,mg/L,%", *LINES[3:]]))
    with pytest.raises(DataError, match="second value"):
        read("\n".join(["ion,mg/L,meq/L,%", *LINES, "ion,mg/L,meq/L,%", "Ca2+,8,0.4,2"]))


@pytest.mark.parametrize(
    "title",
    [
        "样品编号：W-01,",
        "样品编号：,W-01",
        "报告编号：R7 样品编号：W-01 检测类别：委托,",
        "Client: Mine 4  Sample ID: W-01  Sampling date: 2024-03-05 10:30,",
    ],
)
def test_the_title_names_an_only_sample(read, title):
    lines = [f"{name},{mg}" for name, mg in zip(NAMES, MG[0], strict=True)]
    table = read("\n".join([title, "检测项目,检测结果", *lines]))
    assert_first(table)
    assert table.sources == (None,)


@pytest.mark.parametrize("grade", ["III类", "Ⅲ类", "地下水Ⅳ类", "Class III"])
def test_a_standard_is_no_sample(read, grade):
    lines = [f"{name},{mg},250" for name, mg in zip(NAMES, MG[0], strict=True)]
    table = read("\n".join([f"项目,W-01,{grade}", *lines]))
    assert_first(table)
    assert grade in said(table.notes)
    assert_four(read(f"{CLEAN}{grade},,200,,,250,250,\n"))
    labelled = read(f"source,Ca,Mg\n{grade},1,2\nother,3,4\n")
    assert labelled.sources == (grade, "other")


@pytest.mark.parametrize(
    "word",
    ["待判水源", "待判定", "待查", "未确定", "未確定", "来源不明", "待测水样2", "TBD", "pending"],
)
def test_words_for_not_yet_known_are_no_source(read, word):
    table = read(f"sample,source,Ca,Mg\nA,{word},1,2\nB,未固结层水,3,4\n")
    assert table.sources == (None, "未固结层水")


def test_look_alike_formulas_are_read_with_a_note(read):
    table = read("sample,source,Na+K,Ca,Mg,CI-,S042-(mg/L),HC03-\n" + body())
    assert_four(table)
    assert "Read CI-, HC03-, S042-(mg/L) as Cl-, HCO3-, SO42-(mg/L)" in said(table.notes)
    typed = "\n".join(["ion,mg/L,meq/L,%", *LINES]).replace("O", "0").replace("Cl", "C1")
    assert_first(read(typed), "1")
    assert read("ion,S04,C03\nCa,1,2\nMg,3,4\n").ids == ("S04", "C03")
    assert_four(read(HEADER.replace("\n", ",CI\n") + body(MG, np.ones(4))))


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("Ca,Mg,Mg_flag,Cl", "9,4,<,7", {}),
        ("Ca,Mg qualifier,Mg,Cl", "9,U,4,7", {}),
        ("Ca,Mg,,Cl", "9,＜,4,7", {}),
        ("Ca,Mg,Mg,Cl", "9,<,4,7", {}),
        ("Ca,flag,Mg,flag,Cl,flag", "9,,4,<,7,", {}),
        ("符号,Ca,符号,Mg,符号,Cl", ",9,<,4,,7", {}),
        ("Ca,Mg,flag,Cl", "9,4,<,7", {"columns": {"@D": "Mg"}}),
    ],
)
def test_marks_in_their_own_column(read, header, row, options):
    plain = ",".join(cell if cell.isdigit() else "" for cell in row.split(","))
    table = read(f"sample,{header}\nA,{row}\nB,{plain}\n", **options)
    np.testing.assert_equal(table.matrix(["Ca", "Mg", "Cl"]), [[9, 2, 7], [9, 4, 7]])
    assert "Mg is below the detection limit" in said(table.flags[0])


def test_marks_between_two_ions_are_asked_about(read):
    with pytest.raises(DataError, match="could belong to Mg or to Cl"):
        read("sample,Ca,Mg,flag,Cl\nA,9,4,<,7\n")


def test_a_flag_on_the_whole_sample_changes_no_value(read):
    assert read("sample,Ca,Mg,flag\nA,9,4,U\n").values["Mg"][0] == 4
