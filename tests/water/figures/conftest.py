import matplotlib
import pytest
from matplotlib import font_manager


@pytest.fixture
def no_chinese_font(monkeypatch):
    """Only the fonts that come with matplotlib."""
    manager = font_manager.fontManager
    bundled = [font for font in manager.ttflist if matplotlib.get_data_path() in font.fname]
    monkeypatch.setattr(manager, "ttflist", bundled)
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
