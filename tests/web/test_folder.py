"""The mines that the page holds open."""

import shutil

import numpy as np
import pytest

from frozen import frozen_mine
from inrush_water import Mine
from inrush_water.web.folder import Folder


def first(count):
    return frozen_mine().take(np.arange(count))


def test_a_mine_stays_open_through_its_own_changes_and_those_of_others(tmp_path):
    Mine.create(tmp_path / "east.mine", first(8))
    opened = (folder := Folder(tmp_path)).mine("east")
    Mine(tmp_path / "east.mine").add(first(12))
    assert folder.mine("east") is opened
    assert len(opened.state().samples) == 12


@pytest.mark.parametrize("further", [0, 1])
def test_a_backup_that_is_copied_over_an_open_mine_is_read_afresh(tmp_path, further):
    path = Mine.create(tmp_path / "east.mine", first(8)).path
    backup = Mine(shutil.copyfile(path, tmp_path / "backup"))
    (folder := Folder(tmp_path)).mine("east").add(first(12))
    assert len(folder.mine("east").state().samples) == 12
    if further:
        backup.add(first(10))
    shutil.copyfile(backup.path, path)
    folder.mine("east").add(first(9))
    assert len(folder.mine("east").state().samples) == 9 + further
