import numpy as np
import pytest

from inrush_core import DataError
from water.sheets.four_samples import (
    CLEAN,
    HEADER,
    MEQ,
    MG,
    MMOL,
    PERCENT,
    assert_four,
    body,
    cells,
    said,
)  # fmt: skip

NAN = float("nan")


@pytest.fixture
def read_cell(read):
    """A table whose first Ca is this text, beside numbers with this decimal mark."""
    return lambda text, mark=".", **options: read(
        f"sample\tCa\tMg\nA\t{text}\t1{mark}5\nB\t2{mark}5\t3{mark}5\n", **options
    )


@pytest.mark.parametrize(
    ("text", "number", "flag"),
    [
        (" 12.5\xa0", 12.5, ""),
        ("１２．５", 12.5, ""),
        ("1.25E+1", 12.5, ""),
        ("1.25×10³", 1250, ""),
        ("1.25×10-1", 0.125, ""),
        ("1,250", 1250, ""),
        ("1,250.5", 1250.5, ""),
        ("1 250.5", 1250.5, ""),
        ("12,5", 12.5, ""),
        ("12.5 mg/L", 12.5, ""),
        ("1 meq/L", 20.039, ""),
        ("12.5*", 12.5, "only the number"),
        ("12.5±0.3", 12.5, "only the number"),
        *[(text, 0.25, "half") for text in ["<0.5", "＜ 0.5", "≤0.5", "0.5L", "0.5 U", "ND(<0.5)"]],
        *[(text, 0, "not detected") for text in ["未检出", "未檢出", "ND", "n.d.", "BDL", "<LOD"]],
        *[
            (text, NAN, "missing")
            for text in ["", "-", "——", "/", "NA", "n/a", "nan", "未测", "-9999"]
        ],
    ],
)
def test_cells(read_cell, text, number, flag):
    table = read_cell(text)
    assert table.values["Ca"][0] == pytest.approx(number, nan_ok=True)
    assert flag in said(table.flags[0]) if flag else not table.flags


@pytest.mark.parametrize(
    ("text", "number"), [("1,250", 1.25), ("1.250", 1250), ("1.250,5", 1250.5), ("<0,5", 0.25)]
)
def test_cells_among_decimal_commas(read_cell, text, number):
    assert read_cell(text, ",").values["Ca"][0] == number


def test_a_comma_that_nothing_settles_is_refused(read):
    with pytest.raises(DataError, match="'1,250' could have decimals or thousands"):
        read("sample;Ca;Mg\nA;1,250;3\n")


@pytest.mark.parametrize(
    "text",
    ["11O.2", "1_0", "inf", "1e999", "12..5", "1.2.3", "10-20", "12 5", "120²", "120①", "12%",
     "(12)", ">500", "-3", "1e30", "2024-01-02", "=B2", "#VALUE!", "5 kg"],
)  # fmt: skip
def test_a_bad_cell_is_refused_or_spoils_only_its_sample(read_cell, text):
    with pytest.raises(DataError, match=r"lab.csv, row 2, column B \(Ca\)") as caught:
        read_cell(text)
    assert text in str(caught.value)
    table = read_cell(text, tolerant=True)
    assert said(table.broken.values()) == str(caught.value)
    np.testing.assert_array_equal(table.matrix(["Ca", "Mg"]), [[NAN, NAN], [2.5, 3.5]])


def test_a_bad_cell_matters_only_in_a_feature(read):
    text = "sample,Ca,NO3\nA,1,oops\nB,2,3\n"
    assert said(read(text).flags[0]) == "NO3 'oops' could not be read: taken as missing"
    with pytest.raises(DataError, match="'oops' is not a number"):
        read(text, use=("硝酸根",))


def test_sodium_and_potassium(read):
    table = read("sample,Na,K,Na+K\nA,40,6,\nB,40,,\nC,,,50\nD,,6,\nE,40,<2,\n")
    np.testing.assert_array_equal(table.values["Na+K"], [46, 40, 50, NAN, 41])
    assert {row: said(flags) for row, flags in table.flags.items() if row < 4} == {
        1: "K is missing: Na stands for Na+K",
        3: "Na+K is missing",
    }


def test_zeros_that_cannot_be_real(read):
    rows = [
        "A,0,120,36,35,240,305,0",
        "B,0,120,36,0,240,240,7",
        "C,46,120,36,35,240,0,7",
        "D,0,0,0,0,0,0,7",
    ]
    table = read("sample,Na+K,Ca,Mg,Cl,SO4,HCO3,pH\n" + "\n".join(rows))
    gaps = [
        [name for name in table.values if np.isnan(table.values[name][row])] for row in range(4)
    ]
    assert gaps == [["Na+K", "pH"], [], ["HCO3"], ["Na+K", "Ca", "Mg", "Cl", "SO4", "HCO3"]]
    assert "pH of 0 cannot be real" in said(table.flags[0])


@pytest.mark.parametrize(
    ("weight", "unit"), [(50.04, "as CaCO3"), (61.017, "as HCO3"), (2.804, "°dH"), (1, "meq/L")]
)
def test_the_balance_settles_what_alkalinity_is_expressed_as(read, weight, unit):
    table = read(HEADER.replace("HCO3", "总碱度") + body(MG[:, :5], MEQ[:, 5] * weight))
    assert_four(table)
    assert unit in said(table.notes)


@pytest.mark.parametrize(
    "text", ["Ca,Alk\n120,250", "Na,Ca,Mg,Cl,SO4,Alk\n2300,120,36,3600,240,250"]
)
def test_an_unclear_alkalinity_is_asked_about(read, text):
    with pytest.raises(DataError, match='--column "Alk=alkalinity as CaCO3"'):
        read(text)
    table = read(text, columns={"Alk": "alkalinity as CaCO3"})
    assert table.values["HCO3"][0] == pytest.approx(304.8, abs=0.1)


def test_bicarbonate_is_alkalinity_less_carbonate_and_only_where_absent(read):
    table = read("sample,HCO3,CO3,Alk (meq/L)\nA,,30,5\nB,100,30,5\nC,,300,5\n")
    np.testing.assert_allclose(table.values["HCO3"], [244.08, 100, NAN], rtol=1e-4)
    assert said(table.flags[0]) == "HCO3 comes from the alkalinity"


def test_unlabelled_german_degrees_and_grams(read):
    hardness = MEQ[:, 1:3].sum(axis=1)
    table = read(
        HEADER.strip() + ",总硬度,矿化度\n" + body(MG, hardness * 2.804, MG.sum(axis=1) / 1000)
    )
    np.testing.assert_allclose(table.values["hardness"], hardness * 50.04, rtol=1e-4)
    np.testing.assert_allclose(table.values["TDS"], MG.sum(axis=1), rtol=1e-4)


@pytest.mark.parametrize(
    ("numbers", "unit"), [(MEQ, "meq/L"), (MMOL, "mmol/L"), (MG / 1000, "g/L")]
)
@pytest.mark.parametrize("with_tds", [False, True])
def test_bare_numbers_in_another_unit_are_not_read_as_mg(read, numbers, unit, with_tds):
    extra = [MG.sum(axis=1)] * with_tds
    text = HEADER.strip() + ",TDS (mg/L)" * with_tds + "\n" + body(numbers, *extra)
    with pytest.raises(DataError, match=f"--units {unit}"):
        read(text)
    assert_four(read(text, units=unit))


@pytest.mark.parametrize(
    "numbers", [PERCENT, PERCENT / 2, 100 * MG / MG.sum(axis=1, keepdims=True)]
)
def test_percentages_are_not_read_as_mg(read, numbers):
    with pytest.raises(DataError, match="percentages"):
        read(HEADER + body(numbers))


@pytest.mark.parametrize("numbers", [MEQ[2], PERCENT[2]])
def test_one_row_in_another_unit(read, numbers):
    table = read(CLEAN + f"X,,{cells(numbers)}\nY,砂岩水,{cells(numbers)}\n", tolerant=True)
    assert list(table.broken) == [4]
    assert "row 7" in said(table.notes)
    assert np.isnan(table.values["Ca"][4:]).all()


def test_units_is_only_for_a_file_that_states_none(read):
    assert_four(read("单位：mg/L\n" + CLEAN, units="meq/L"))
    assert_four(
        read(
            CLEAN.replace("+K,Ca,Mg,Cl,SO4,HCO3", "+K ppm,Ca ppm,Mg ppm,Cl ppm,SO4 ppm,HCO3 ppm"),
            units="meq/L",
        )
    )
    with pytest.raises(DataError, match="'pints' is not a unit"):
        read(CLEAN, units="pints")


def test_a_note_with_several_units_is_asked_about(read):
    text = HEADER + body(MEQ) + "Note: ions in meq/L and TDS in mg/L\n"
    with pytest.raises(DataError, match="--units"):
        read(text)
    assert_four(read(text, units="meq/L"))


def test_meq_headed_as_mmol_is_asked_about(read):
    text = HEADER + ",," + ",".join(["mmol/L"] * 6) + "\n" + body(MEQ)
    with pytest.raises(DataError, match="balance only as meq/L"):
        read(text)
    assert_four(read(text, columns=dict.fromkeys(["Ca", "Mg", "SO4"], "meq/L")))


def test_labels(read):
    labels = ["L 2", "L2", "L2\u3000", "Ｌ２", "p", "P", "01", "1.0", "?", "待判", ""]
    table = read("source,Ca\n" + "".join(f"{label},1\n" for label in labels))
    assert table.sources == (*["L 2"] * 4, "p", "P", "01", "1.0", None, None, None)
    assert "'P', 'p' differ only in case" in said(table.notes)


def test_names(read):
    table = read("sample,Ca\n007,1\n007 ,2\n,3\n'-650m,4\n")
    assert table.ids == ("007", "007", "#3", "-650m")
    assert "More than one sample is named 007" in said(table.notes)


@pytest.mark.parametrize(
    "text",
    ["2024-03-15", "2024/3/15 8:30", "2024.03.15", "2024年3月15日", "20240315", "45366",
     "15/03/2024", "3/15/2024", "15-Mar-2024", "March 15, 2024"],
)  # fmt: skip
def test_dates(read, text):
    assert str(read(f"date\tCa\n{text}\t1\n").dates[0]) == "2024-03-15"


def test_an_unclear_date_is_not_guessed(read):
    table = read("date,Ca\n01/02/2024,1\n")
    assert np.isnat(table.dates[0])
    assert "01/02/2024" in said(table.notes)
    assert str(read("date,Ca\n01/02/2024,1\n13/02/2024,1\n").dates[0]) == "2024-02-01"


@pytest.mark.parametrize(
    "text", ["Na,Ca,Mg,Cl,SO4,TDS\n2,6,3,1,5,700", "Na,Ca,Mg,Cl,SO4,HCO3\n2,6,3,1,5,3.5"]
)
def test_meq_is_seen_in_an_incomplete_or_poor_analysis(read, text):
    with pytest.raises(DataError, match="--units meq/L"):
        read(text)


def test_a_very_dilute_water_is_still_mg(read):
    assert read("Na,Ca,Mg,Cl,SO4,HCO3\n8,13,5,6,9,59.8").values["Ca"].tolist() == [13]
    assert read("Na,Ca,Mg,Cl,SO4,HCO3\n2.1,3,0.8,1.5,4,10.5").values["Ca"].tolist() == [3]


@pytest.mark.parametrize("hardness", [450.4, 9])
def test_hardness_need_not_share_the_unit_given_for_the_ions(read, hardness):
    table = read(f"Ca,Mg,总硬度\n6,3,{hardness}", units="meq/L")
    assert table.values["hardness"][0] == pytest.approx(450.4, abs=0.1)


def test_a_site_that_is_sampled_again_is_no_repeated_name(read):
    table = read("site,date,Ca\nW1,2020-01-15,1\nW1,2020-02-15,2\n")
    assert table.ids == ("W1", "W1")
    assert "More than one sample" not in said(table.notes)
