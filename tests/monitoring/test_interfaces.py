"""`inrush monitor` and `monitor`, from files to words, tables and reports."""

import csv
import json
import re

import attrs
import numpy as np
import pytest

from frozen import frozen_mine
from inrush_core import DataError
from inrush_water import fit, monitor, write_report
from inrush_water.api.monitoring import demo_monitoring
from inrush_water.present.monitoring.path import site_path
from inrush_water.present.tables import write_table
from inrush_water.samples.table import concatenate
from monitoring.made_series import HAZARD, codes, follow, site, table

RISING = [0] * 9 + [0.06, 0.15, 0.3]
HOSTILE = "=1+1 <b>$x$\x1b[2J"


def save(path, series, **changed):
    columns = {"sample": series.ids, "site": series.sites, "date": series.iso_times()}
    columns |= {**series.values, **changed}
    write_table(path, {name: each for name, each in columns.items() if each is not None})
    return path


@pytest.fixture
def series():
    return concatenate([site([0] * 12, "adit", seed=1), site(RISING), site([0], "new")])


@pytest.fixture
def series_csv(series, tmp_path):
    return save(tmp_path / "series.csv", series)


def test_the_screen_leads_with_the_alarm(cli, mine_csv, series_csv):
    result = cli("monitor", mine_csv, series_csv, "--hazard", HAZARD)
    first, *rest = result.out.splitlines()
    assert result.status == 0
    assert re.fullmatch(
        rf"face: ALARM since 2026-11-15\. Water of {HAZARD} has been added, and is now \d\d% "
        r"\(90% interval \d\d% to \d\d%\)\. It is still rising\.",
        first,
    )
    assert [line.split(":")[0] for line in rest if line[:3] in ("new", "adi")] == ["new", "adit"]


def test_chinese_has_no_english_sentence(cli, mine_csv, series_csv):
    result = cli("monitor", mine_csv, series_csv, "--lang", "zh")
    assert result.out.startswith("face：【报警】自2026-11-15起")
    assert not re.search(r"\b(the|is|of|and|to)\b", result.out + result.err)


def test_json(cli, mine_csv, series_csv):
    found = json.loads(cli("monitor", mine_csv, series_csv, "--hazard", HAZARD, "--json").out)
    assert found == monitor(mine_csv, series_csv, hazards=HAZARD).to_json()
    assert [(each["site"], each["state"], each["since"]) for each in found["sites"]] == [
        ("face", "alarm", "2026-11-15"),
        ("new", "learning", None),
        ("adit", "steady", None),
    ]
    last = found["sites"][0]["samples"][-1]
    assert (last["id"], last["date"], last["state"]) == ("face 334.4", "2026-12-15", "alarm")
    assert last["added"][HAZARD]["low"] < 0.3 < last["added"][HAZARD]["high"]


def test_a_saved_model_gives_the_same_and_keeps_its_hazards(series, tmp_path):
    fit(frozen_mine(), hazards=HAZARD).save(tmp_path / "mine.inrush")
    assert (
        monitor(tmp_path / "mine.inrush", series).to_json()["sites"]
        == (follow(series).to_json()["sites"])
    )


def test_one_table_may_hold_both(series):
    both = monitor(concatenate([frozen_mine(), series]), hazards=HAZARD)
    assert both.to_json()["sites"] == follow(series).to_json()["sites"]


def test_files_keep_a_users_text_as_text(cli, mine_csv, tmp_path):
    series = site(RISING, HOSTILE)
    path = save(tmp_path / "series.csv", series, flow=np.arange(12.0))
    out, report = tmp_path / "states.csv", tmp_path / "report.html"
    result = cli("monitor", mine_csv, path, "--hazard", HAZARD, "--out", out, "--report", report)
    assert result.status == 0
    assert "\x1b" not in result.out
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["state"] for row in rows[-3:]] == ["watch", "alarm", "alarm"]
    assert rows[-1]["site"].startswith("'=1+1")
    assert float(rows[-1][f"added: {HAZARD}"]) == pytest.approx(0.3, abs=0.1)
    page = report.read_text("utf-8")
    assert "<b>$x$" not in page
    assert page.count("<svg") == 2
    assert "no_such" not in cli("monitor", mine_csv, path, "--out", out).err
    assert cli("monitor", mine_csv, path, "--out", path).status == 2


def test_the_chart_draws_the_share_its_band_and_the_flow():
    series = site(RISING)
    result = follow(attrs.evolve(series, values={**series.values, "flow": np.arange(12.0)}))
    shares, _, flow = result.chart("face").axes
    assert shares.lines[0].get_ydata().tolist() == result.added[:, 0, 0].tolist()
    assert shares.collections[0].get_datalim(shares.transData).y1 == result.added[:, 0, 2].max()
    assert flow.lines[0].get_ydata().tolist() == list(range(12))


def test_a_site_with_one_sample_or_only_readings_is_drawn(tmp_path):
    result = follow(site([0]), table("meter", [0, 0.25], pH=[7, 7]))
    assert site_path(result, result["meter"]) is None
    write_report(result, tmp_path / "report.docx", "en")
    assert (tmp_path / "report.docx").read_bytes().startswith(b"PK")


def test_a_long_list_is_cut_but_never_an_alarm():
    alarms = [site([0, 0.6], f"face {at}", seed=at, days=[at, 500 + 3 * at]) for at in range(45)]
    text = follow(*alarms, site([0] * 5, "adit")).text()
    assert (text.count("ALARM"), "adit" in text) == (45, False)


def test_samples_that_cannot_be_followed_are_named(mine_csv, series, tmp_path):
    dates, sites, calcium = (
        list(series.iso_times()),
        list(series.sites),
        series.column("Ca").tolist(),
    )
    dates[0], sites[1], calcium[11] = None, None, "1O.2"
    result = monitor(mine_csv, save(tmp_path / "a.csv", series, date=dates, site=sites, Ca=calcium))
    assert "for lack of a date: adit 0." in result.text()
    assert "for lack of a site: adit 30.4." in result.text()
    assert re.search(r"The last sample \(2026-12-15\).*1O\.2", result.text())


def test_a_table_without_sites(mine_csv, series, tmp_path):
    one = monitor(mine_csv, save(tmp_path / "face.csv", site(RISING), site=None))
    assert (one["face.csv"].state, codes(one.cautions)) == ("alarm", ["monitor.one_site"])
    named = monitor(mine_csv, save(tmp_path / "b.csv", series, site=None, sample=series.sites))
    assert named["face"].state == "alarm"


@pytest.mark.parametrize(
    ("changed", "options", "code"),
    [
        ({"date": None}, {}, "monitor.no_dates"),
        ({"site": None}, {}, "monitor.no_sites"),
        ({}, {"accept": "fcae=2026-03-01"}, "monitor.no_such_site"),
        ({}, {"accept": "face=soon"}, "monitor.bad_accept"),
        ({}, {"hazards": HAZARD, "priors": {HAZARD: 0}}, "monitor.no_hazard"),
        ({}, {"tracers": ["pH"]}, "monitor.no_tracer"),
    ],
)
def test_refusals(mine_csv, series, tmp_path, changed, options, code):
    with pytest.raises(DataError) as caught:
        monitor(mine_csv, save(tmp_path / "series.csv", series, **changed), **options)
    assert caught.value.code == code


def test_an_isotope_can_be_followed():
    mine, rng = frozen_mine(), np.random.default_rng(0)
    light = np.where(np.array(mine.sources) == HAZARD, -10.5, -8) + rng.normal(0, 0.2, len(mine))
    baseline = attrs.evolve(mine, values={**mine.values, "d18O": light})
    series = table("face", range(0, 360, 30), d18O=[-8, -8.05, -7.96] * 3 + [-8.7, -8.75, -8.75])
    found = monitor(baseline, series, hazards=HAZARD, tracers=["d18O"])["face"]
    assert found.state == "alarm"
    assert found.added.low < 0.3 < found.added.high


def test_the_demo_is_labelled_and_shows_an_alarm():
    result = demo_monitoring()
    assert "simulated" in result.text().splitlines()[0]
    assert result.to_json()["simulated"]
    assert (result.sites[0].name, result.sites[0].state) == ("Face 2104", "alarm")


def test_the_report_on_a_long_series_stays_small(tmp_path):
    write_report(follow(site([0] * 1500, days=1)), path := tmp_path / "long.html")
    assert path.stat().st_size < 700_000
