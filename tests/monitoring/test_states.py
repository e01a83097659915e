"""The situations that a real series brings."""

import attrs
import numpy as np
import pytest

from frozen import frozen_mine
from inrush_water import monitor
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.monitoring import foresight
from inrush_water.samples.table import concatenate
from monitoring.made_series import HAZARD, codes, follow, letters, site, table, water

QUIET = [0] * 9
CA = MAJOR_IONS.index("Ca")


def test_a_steady_site_learns_and_is_then_steady():
    result = follow(site([0] * 40))
    assert letters(result) == "lll" + "s" * 37
    assert result["face"].since is None
    assert (result.added[:, 0, 1] == 0).all()


def test_one_sample_is_watched_and_the_second_confirms_it():
    result = follow(site([*QUIET, 0.06, 0.06]))
    found = result["face"]
    assert letters(result).endswith("sWA")
    assert (found.toward, found.first_moved, found.since) == (HAZARD, "2026-10-16", "2026-11-15")
    assert found.added.low < 0.06 < found.added.high < 0.15
    assert found.changes[0].analyte in ("Ca", "Mg", "SO4")


def test_a_watch_that_is_not_confirmed_is_dropped():
    assert letters(follow(site([*QUIET, 0.06, 0, 0]))).endswith("Wss")


def test_one_sample_can_be_beyond_doubt():
    result = follow(site([*QUIET, 0.4]))
    assert letters(result).endswith("sA")
    assert result["face"].trend is None


@pytest.mark.parametrize(
    ("shares", "trend"),
    [
        ([0.1, 0.2, 0.3], "rising"),
        (np.arange(10, 30) / 100, "rising"),
        ([0.1, 0.2, 0.3, *[0.3] * 6], "level"),
        ([0.5, 0.4, 0.3, 0.2], "falling"),
    ],
)
def test_whether_it_is_still_rising(shares, trend):
    assert follow(site([*QUIET, *shares]))["face"].trend == trend


def test_a_slow_drift_does_not_become_the_normal():
    shares = np.arange(150) / 1000
    result = follow(site(shares, days=7))
    assert set(letters(result)[80:]) == {"A"}
    assert result["face"].added.low < shares[-1] < result["face"].added.high


def test_an_alarm_does_not_lapse_while_the_water_stays_changed():
    assert set(letters(follow(site([*QUIET, *[0.08] * 60], days=100)))[10:]) == {"A"}


def test_an_alarm_ends_once_two_samples_are_the_sites_own_water():
    one, two = (follow(site([*QUIET, 0.3, 0.3, *[0] * count])) for count in (1, 2))
    assert (one["face"].state, codes(one["face"].findings)) == ("alarm", ["monitor.one_back"])
    assert "on 2026-11-15 was" in one.sentence("face")
    assert (two["face"].state, codes(two["face"].findings)) == ("steady", ["monitor.earlier_alarm"])


def test_a_new_normal_ends_the_alarm_and_a_further_rise_raises_another():
    series = site([*QUIET, *[0.1] * 10, 0.5, 0.5])
    result = follow(series, accept={"face": "2026-12-01"})
    assert letters(result)[10:] == "Alllsssss" + letters(result)[19] + "A"
    assert result["face"].added.fraction < follow(series)["face"].added.fraction - 0.03
    for accept in ("face=2026/12/1", ["2026-12-01"], {"face": [np.datetime64("2026-12-01")]}):
        assert letters(follow(series, accept=accept)) == letters(result)


def test_a_new_normal_with_no_sample_yet_ends_nothing():
    found = follow(site([*QUIET, 0.3, 0.3]), accept="2030-01-01")["face"]
    assert (found.state, codes(found.findings)) == ("alarm", ["monitor.normal_waits"])


def test_an_inrush_with_one_earlier_sample():
    result = follow(site([0, 0.1, 0.2, 0.35], days=0.5))
    assert letters(result) in ("lWAA", "lAAA")
    assert result["face"].trend == "rising"
    assert result["face"].added.low < 0.35 < result["face"].added.high


def test_years_after_a_day_of_samples_the_water_may_have_wandered():
    wandered = np.vstack([np.ones((9, 6)), [[1, 1.15, 1.15, 1, 1.2, 1]] * 2])
    hours = np.arange(9) / 24
    later = site([0] * 11, days=[*hours, 2000, 2100], scatter=0.005, times=wandered)
    assert "A" not in letters(follow(later))
    assert follow(site([*QUIET, 0.2, 0.2], days=[*hours, 2000, 2100]))["face"].state == "alarm"


def test_a_change_toward_a_harmless_source_is_only_a_change_and_stays_one():
    series = site([*QUIET, *[0.6] * 25], own=water(HAZARD, 1), added=water("coal sandstone"))
    result = follow(series, hazards="Taiyuan limestone")
    assert set(letters(result)[9:]) == {"c"}
    assert result["face"].toward == "coal sandstone"
    assert follow(series, hazards=())["face"].state == "alarm"


def test_a_hazard_is_still_seen_after_a_harmless_change():
    salted = np.ones((26, 6))
    salted[9:] = [1.3, 1, 1, 2, 1, 1]
    assert letters(follow(site([0] * 24 + [0.15] * 2, times=salted))).endswith(("cWA", "cAA"))


def test_sources_too_alike_to_tell_are_treated_as_the_hazard():
    result = follow(site([*QUIET, 0.2, 0.2], added=water("Taiyuan limestone")))
    assert (result["face"].state, result["face"].toward) == ("alarm", HAZARD)
    assert "Taiyuan limestone" in result["face"].alike
    assert "cannot tell" in result.text()


def test_groups_and_priors():
    series = site([*QUIET, 0.2, 0.2])
    group = {"limestone": ["Taiyuan limestone", HAZARD]}
    assert follow(series, groups=group, hazards="limestone")["face"].toward == "limestone"
    ruled_out = follow(series, hazards=(), priors={HAZARD: 0})
    assert ruled_out["face"].state == "alarm"
    assert HAZARD not in ruled_out.hazards


@pytest.mark.parametrize("lacking", [["Ca"], ["SO4", "Mg"], ["Na+K", "Cl", "HCO3"]])
def test_missing_analytes(lacking):
    series = site([*QUIET, 0.2, 0.2, 0.2])
    for ion in lacking:
        series.values[ion][[2, 5, 9, 10, 11]] = np.nan
    states = letters(follow(series))
    assert set(states[:9]) == {"l", "s"}
    assert states[-1] == "A"


@pytest.mark.parametrize("ion", MAJOR_IONS)
@pytest.mark.parametrize("factor", [0.1, 3, 10])
def test_one_bad_value_raises_no_alarm_and_hides_none(ion, factor):
    slips = np.ones((14, 6))
    slips[9, MAJOR_IONS.index(ion)] = factor
    states = letters(follow(site([0] * 12 + [0.15] * 2, times=slips)))
    assert "A" not in states[:12]
    assert states[10:12] + states[-1] == "ssA"


def test_a_slip_is_named_and_the_rest_of_its_analysis_still_counts():
    slips = np.ones((11, 6))
    slips[10, MAJOR_IONS.index("HCO3")] = 0.1
    result = follow(site([*QUIET, 0.07, 0.07], times=slips))
    assert result["face"].state == "alarm"
    assert "its HCO3 is left out" in result.text()


def test_a_whole_analysis_in_the_wrong_unit_is_no_alarm():
    slips = np.ones((12, 1))
    slips[9] = 10
    assert "A" not in letters(follow(site([0] * 12, times=slips)))


def test_a_bad_first_analysis_is_not_taken_for_the_sites_water():
    slips = np.ones((10, 6))
    slips[0, 0] = 10
    assert letters(follow(site([0] * 10, times=slips))).endswith("sssss")


def test_a_row_entered_twice_confirms_nothing():
    series = site([*QUIET, 0.06])
    result = follow(series, series.take(np.array([9])))
    assert letters(result).endswith("WW")
    assert codes(result.findings[10]) == ["monitor.repeat"]


def test_meter_readings_raise_a_watch_between_analyses():
    readings = table("face", [*range(250, 260), 261], EC=[1900] * 10 + [1890])
    warm = table("face", [*range(250, 260), 261], temperature=[19] * 10 + [30])
    hard = table("face", [261], hardness=[330], Cl=[200])
    assert letters(follow(site(QUIET), readings)).endswith("s" * 11)
    for moved in (warm, hard):
        found = follow(site(QUIET), moved)["face"]
        assert (found.state, codes(found.findings)) == ("watch", ["monitor.readings_only"])
    confirming = site([0.2], days=[262])
    assert follow(site(QUIET), hard, confirming)["face"].state == "alarm"


def test_meter_readings_end_neither_an_analysis_watch_nor_its_alarm():
    readings = table("face", range(350, 360), EC=[1900] * 10)
    assert letters(follow(site([*QUIET, 0.06]), readings)).endswith("W" * 11)
    assert letters(follow(site([*QUIET, 0.3, 0.3]), readings)).endswith("A" * 11)


def test_water_that_turns_acid_is_a_hazard_whatever_the_baseline_holds():
    result = follow(site(QUIET), table("face", [250, 251, 252], pH=[8.1, 3.4, 3.1]))
    assert letters(result).endswith("sWA")
    assert "old workings" in result.text()
    always = table("face", range(20, 26), pH=[3.2] * 6, EC=[4000] * 6)
    assert follow(always)["face"].state == "steady"


@pytest.mark.parametrize(
    ("ph", "states"), [([4, 4, 7, 7], "WAAs"), ([4, 4, 7, 4, 7], "WAAAA"), ([4, 7, 4], "WsW")]
)
def test_an_acid_alarm_ends_only_at_two_neutral_samples_in_a_row(ph, states):
    result = follow(site(QUIET), table("face", range(250, 251 + len(ph)), pH=[8.1, *ph]))
    assert letters(result).endswith(states)


def test_judging_samples_ahead_of_their_turn_changes_nothing(monkeypatch):
    shares = [0] * 40 + [0.08, 0] * 3 + [0.3] * 15 + [0] * 25
    meter = table("face", np.arange(15, 2500, 11), EC=1900 + 40 * np.sin(np.arange(226)))
    tables = site(shares), meter, site(shares[20:], "roadway", scatter=0.08, seed=1)
    ahead = follow(*tables)
    monkeypatch.setattr(foresight, "FEW_SITES", 0)
    in_turn = follow(*tables)
    assert {"s", "A"} <= set(letters(in_turn))
    np.testing.assert_array_equal(ahead.states, in_turn.states)
    np.testing.assert_allclose(ahead.added, in_turn.added, atol=1e-5)


@pytest.mark.parametrize("own", ["coal sandstone", "loose layer", "Taiyuan limestone"])
@pytest.mark.parametrize("swings", [[1] * 6, [0.3, 1, 1, 0, 0.5, 0.6]])
def test_seasons_raise_no_alarm_and_hide_none(own, swings):
    wave = np.sin(np.arange(50) * np.pi / 6)[:, None]
    series = site([0] * 48 + [0.7] * 2, own=water(own), times=1 + 0.15 * wave * swings)
    states = letters(follow(series))
    assert "A" not in states[12:48]
    assert own != "coal sandstone" or ("A" not in states[:48] and states[-1] == "A")


def test_a_hazard_that_comes_every_wet_season_is_watched_but_never_passed_over():
    year = [0] * 9 + [0.15, 0.15, 0]
    result = follow(site([*year, *year, *year[:9], 0.5]))
    assert letters(result)[10] + letters(result)[21:23] + letters(result)[-1] == "AWWA"
    assert codes(result.findings[22]) == ["monitor.seasonal"]


def mine_of_sites(shares, times=1, stagger=0):
    sources = ["coal sandstone", "loose layer", "Taiyuan limestone"] * 2
    days = np.arange(len(shares[0])) * 30
    return [
        site(each, f"site {at}", water(source, at), seed=at, times=times, days=days + stagger * at)
        for at, (source, each) in enumerate(zip(sources, shares, strict=True))
    ]


@pytest.mark.parametrize("stagger", [0, 3])
@pytest.mark.parametrize("ratios", [[1, 1.2, 1.2, 1, 1.25, 1], [1.15] * 6, [1, 1, 1, 1, 1.4, 1]])
def test_a_new_laboratory_raises_no_alarm_and_hides_none(ratios, stagger):
    shifted = np.ones((18, 6))
    shifted[10:] = ratios
    shares = [[0] * 16 + [0.2] * 2, *[[0] * 18] * 5]
    result = follow(*mine_of_sites(shares, shifted, stagger))
    assert codes(result.cautions) == ["monitor.lab_shift"]
    assert [each.state for each in result] == ["alarm", *["steady"] * 5]
    assert sum(letters(result, each.name)[:16].count("A") for each in result) == 0


@pytest.mark.parametrize("shares", [[0.15, 0.15], np.arange(1, 11) / 50])
@pytest.mark.parametrize("numbers", [[0] * 5, range(5)])
def test_water_that_reaches_every_site_is_not_put_down_to_the_laboratory(shares, numbers):
    sites = [
        site([*QUIET, *shares], f"site {at}", water("coal sandstone", number), seed=at)
        for at, number in enumerate(numbers)
    ]
    result = follow(*sites)
    assert {each.state for each in result} == {"alarm"}
    assert "monitor.lab_shift" not in codes(result.cautions)


def test_no_state_depends_on_a_later_sample_or_on_the_order_of_rows():
    shifted = np.ones((16, 6))
    shifted[8:, CA] = 1.3
    shifted[4, 0] = 5
    ramp = np.maximum(np.arange(16) - 9, 0) * 0.04
    readings = table("site 0", range(205, 400, 20), EC=np.linspace(1900, 1500, 10), pH=[8] * 10)
    series = concatenate([*mine_of_sites([ramp, *[[0] * 16] * 5], shifted, stagger=2), readings])

    def by_id(result):
        found = zip(
            result.states.tolist(), np.nan_to_num(result.added).round(3).tolist(), strict=True
        )
        return dict(zip(result.samples.ids, found, strict=True))

    whole = by_id(follow(series))
    assert by_id(follow(series.take(np.random.default_rng(0).permutation(len(series))))) == whole
    for time in np.unique(series.times)[::7]:
        assert by_id(follow(series.take(series.times <= time))).items() <= whole.items()


def test_a_baseline_with_repeat_samples_teaches_how_much_sites_scatter():
    noisy = [
        attrs.evolve(each, sources=(source,) * len(each))
        for at, source in enumerate(["coal sandstone", HAZARD] * 6)
        for each in [site([0] * 6, f"well {at}", water(source, at + 1), scatter=0.3, seed=at)]
    ]
    series = site([0, 0.1])
    assert monitor(frozen_mine(), series, hazards=HAZARD)["face"].state == "watch"
    taught = monitor(concatenate(noisy), series, hazards=HAZARD)
    assert taught["face"].state == "learning"
    assert f"{len(taught.baseline) - 12} repeat samples" in taught.notes()[-1]


def test_intervals_hold_the_added_share():
    shares = np.linspace(0.05, 0.6, 36)
    sites = [
        site([*QUIET, share], f"{at}", water("coal sandstone", at), water(HAZARD, at), seed=at)
        for at, share in enumerate(shares)
    ]
    result = follow(*sites)
    _, low, high = np.array([result.added[result[f"{at}"].rows[-1], 0] for at in range(36)]).T
    assert ((low <= shares) & (shares <= high)).mean() >= 0.85
    assert np.median((high - low) / shares) < 0.8


def test_the_real_mine(shared):
    baseline = shared / "data" / "jiaozuo_baseline.csv"
    for hazards in ((), "二灰和奥陶纪含水层"):
        monthly = monitor(baseline, shared / "cases" / "jiaozuo_monthly.csv", hazards=hazards)
        assert set(letters(monthly, "21041工作面")[7:]) == {"A"}
        assert {letters(monthly, each.name) for each in monthly.sites[1:]} == {"lll" + "s" * 9}
        rising = monitor(baseline, shared / "cases" / "jiaozuo_rising.csv", hazards=hazards)
        assert letters(rising, "21041工作面") == "lWAAA"


def test_strontium_is_followed_where_the_baseline_has_it():
    mine, rng = frozen_mine(), np.random.default_rng(0)
    strontium = np.where(np.array(mine.sources) == HAZARD, 8, 0.5) * rng.lognormal(0, 0.2, 48)
    baseline = attrs.evolve(mine, values={**mine.values, "Sr": strontium})
    shares = np.array([*QUIET, 0.1, 0.1])
    plain = site(shares, own=water("Taiyuan limestone"))
    traced = attrs.evolve(plain, values={**plain.values, "Sr": 0.5 + 7.5 * shares})
    assert letters(monitor(baseline, plain, hazards=HAZARD)) == letters(follow(plain))
    assert follow(plain)["face"].state == "steady"
    assert monitor(baseline, traced, hazards=HAZARD)["face"].state == "alarm"


def test_noisy_neighbours_teach_a_new_site_how_much_to_scatter():
    others = [
        site([0] * 8, f"well {at}", water("loose layer", at), scatter=0.3, seed=at)
        for at in range(6)
    ]
    new = site([0, 0.08], days=[300, 330])
    assert follow(new)["face"].state == "watch"
    assert follow(new, *others)["face"].state == "learning"
