"""Which rows a baseline learns from, and which of them count as independent."""

import attrs
import numpy as np
import pytest

from frozen import frozen_mine
from inrush_core import read_dataset
from inrush_water import fit, identify, read_table
from inrush_water.samples.table import concatenate
from inrush_water.verdict.selection import no_aquifers
from inrush_water.verdict.sites import with_sites

SANDSTONE, ORDOVICIAN = "coal sandstone", "Ordovician limestone"
LAYOUTS = ("site", "nosite", "same_id", "site_first_row_only", "site_header")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_repeat_samples_do_not_make_meaningless_labels_look_right(cases, layout):
    baseline, samples = cases / f"repeats_{layout}.csv", cases / "repeats_new.csv"
    result = identify(baseline, samples, overrides={"evaluate.repeats": 1})
    assert result.counts["identified"] == 0
    assert "not been shown to do better than guessing" in result.caution()


def test_every_route_to_a_dataset_finds_the_repeats(cases):
    path = cases / "repeats_nosite.csv"
    routes = read_dataset(path), read_table(path).dataset(), read_table(path).dataset(["Ca", "Cl"])
    assert [len(set(each.groups)) for each in routes] == [12] * 3


def test_any_column_that_groups_rows_as_sites_do_is_the_site(cases):
    table = read_table(cases / "repeats_nosite.csv")
    wells, rows = np.arange(64) // 4, np.arange(64)
    texts = {"analyst": tuple(f"A{row % 7}" for row in rows), "rock": table.sources}
    found = with_sites(attrs.evolve(table, texts=texts, values=table.values | {"kx": wells * 1.0}))
    assert found.sites == tuple(map(str, wells))
    assert found.notes[-1].values == {"header": "kx"}


@pytest.mark.parametrize("narrowing", [1, 0.1])
def test_independent_samples_stay_apart_however_tight_their_source(narrowing):
    mine = frozen_mine()
    centres = {name: np.resize(each[:4], 48) for name, each in mine.values.items()}
    values = {n: centres[n] * (each / centres[n]) ** narrowing for n, each in mine.values.items()}
    assert with_sites(attrs.evolve(mine, values=values)).sites is None


def test_labels_that_name_no_aquifer():
    odd = ["L2+L7", "L2、L7", "Mixed water", "混合水", "砂岩灰岩混合水", "异常", "L7?"]
    real = ["L2", "L7", "C2+3", "混合岩裂隙水", "二灰和奥陶纪含水层", "mixed-grain sandstone"]
    assert no_aquifers([*odd, *real]) == sorted(odd)


@pytest.fixture(scope="module")
def untidy():
    """Two mixtures, a slipped decimal point, and Ordovician water from one site only."""
    mine = frozen_mine()
    sites = tuple("O-1" if row % 4 == 3 else f"W{row}" for row in range(48))
    mine.values["HCO3"][4] *= 10
    return attrs.evolve(mine, sources=("混合水", "混合水", *mine.sources[2:]), sites=sites)


def test_odd_rows_are_left_out_with_a_note_and_a_way_to_keep_them(untidy, lda):
    baseline = fit(untidy, recipe=lda)
    assert (len(baseline.table), len(baseline.sources)) == (33, 3)
    notes = " ".join(baseline.notes())
    assert all(words in notes for words in ("混合水", "SIM-05", ORDOVICIAN, "--keep-all"))
    assert len(fit(untidy, recipe=lda, keep_all=True).table) == 48
    assert ORDOVICIAN in fit(untidy, recipe=lda, hazards=ORDOVICIAN).sources


def test_water_like_a_source_of_one_site_is_not_identified(untidy, lda, tmp_path):
    fit(untidy, recipe=lda).save(tmp_path / "mine.inrush")
    own = frozen_mine(400, seed=3).take(np.arange(3, 400, 4))
    result = identify(tmp_path / "mine.inrush", own)
    assert result.counts["identified"] <= 2
    assert sum(f"it may be {ORDOVICIAN}" in each.sentence() for each in result) > 80
    assert ORDOVICIAN in fit(tmp_path / "mine.inrush", hazards=ORDOVICIAN).sources


def dated(mine):
    return attrs.evolve(mine, times=np.datetime64("2000-01-01") + 60 * np.arange(len(mine)))


def test_a_baseline_whose_water_has_changed_says_so_first(lda, tmp_path):
    mine = dated(frozen_mine(120))
    steady = fit(mine, recipe=lda)
    assert not steady.track_record().latest.is_worse
    turned = mine.sources[:90] + mine.sources[89:119]
    fit(attrs.evolve(mine, sources=turned), recipe=lda).save(tmp_path / "mine.inrush")
    result = identify(tmp_path / "mine.inrush", frozen_mine())
    assert result.text().startswith("Caution: the baseline's earlier samples are a poor guide")
    assert result.track_record.latest.since == "2014-08-15"
    assert result.counts["identified"] == 0 < identify(steady, frozen_mine()).counts["identified"]


def test_labelled_samples_are_scored_unless_they_were_learned_from(fitted):
    new = frozen_mine(40, seed=1)
    new = attrs.evolve(new, sources=("river", None, *new.sources[2:]))
    result = identify(fitted, concatenate([new, frozen_mine()]))
    score = result.score
    assert (score.samples, score.learned, score.other_labels) == (38, 48, 1)
    assert score.right == sum(each.source == each.label for each in list(result)[:40])
    assert f"right for {score.right} of 38" in result.text()


def test_a_series_shows_its_site_and_time_and_points_to_monitor(fitted):
    times = np.array(["2026-07-01T03:00", "2026-07-02"], dtype="datetime64[s]")
    series = attrs.evolve(frozen_mine().take(np.array([1, 5])), sites=("face 21",) * 2, times=times)
    result = identify(fitted, series)
    assert result[0].sentence().startswith("SIM-02 (face 21, 2026-07-01 03:00): ")
    assert result[1].sentence().startswith("SIM-06 (face 21, 2026-07-02): ")
    assert "inrush monitor" in result.text()
    assert "inrush monitor" not in identify(fitted, series.take(np.array([0]))).text()
