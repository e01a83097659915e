import numpy as np
import pytest

from inrush_core import DataError
from water.sheets.four_samples import said

HEADER = "sample,Na+K,Ca,Mg,Cl,SO4,pH"


@pytest.mark.parametrize("cell", ["/", "—", "", "未测", None])
def test_acid_water_has_no_bicarbonate(read, cell):
    header, end = (HEADER, "") if cell is None else (HEADER + ",HCO3", f",{cell}")
    rows = "".join(f"s{ph},25,80,30,15,330,{ph}{end}\n" for ph in ("3.1", "4.5", "0", ""))
    table = read(f"{header}\n{rows}")
    np.testing.assert_equal(table.values["HCO3"], [0, np.nan, np.nan, np.nan])
    assert said(table.flags[0]) == "HCO3 is not given and the pH is under 4.5: taken as 0"
    assert "HCO3 is missing" in said(table.flags[1])
    assert "taken as 0: HCO3 ×1" in said(table.remarks(table.features()))


def test_a_measured_bicarbonate_stays_and_a_ph_alone_gives_none(read):
    table = read(f"{HEADER},HCO3\nA,25,80,30,15,330,4.2,3\nB,,,,,,3.0,\n")
    np.testing.assert_equal(table.values["HCO3"], [3, np.nan])


def test_only_an_amount_is_half_its_limit(read):
    with pytest.raises(DataError, match="'<4' is only an upper bound"):
        read(f"{HEADER}\nA,25,80,30,15,330,<4\n")
    table = read("sample,Ca,Mg,d18O,Eh,水温,tritium\nA,<1,2,<-8,<100,<10,<2\nB,1,2,ND,ND,ND,ND\n")
    np.testing.assert_equal(table.matrix(["Ca", "tritium"]), [[0.5, 1], [1, 0]])
    assert np.isnan(table.matrix(["d18O", "Eh", "temperature"])).all()
    assert "'<-8' could not be read" in said(table.flags[0])


def test_a_stated_unit_is_believed_where_the_numbers_allow_it(read):
    acid = read(f"{HEADER},HCO3\nA,5,20,8,1,88,2.6,0\n", units="meq/L")
    assert acid.values["SO4"][0] == pytest.approx(88 * 48.03)
    brackish = read("sample,Na+K,Ca,Mg,Cl,SO4,HCO3,TDS\nA,2,.1,.1,3,.3,.3,5.7\n", units="g/L")
    assert brackish.values["Cl"][0] == 3000
