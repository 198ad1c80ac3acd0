"""Static and live figures in one style. Each lesson's pictures are a module of this package."""

from lib.explorers.controls import choice, log_slider, player, slider
from lib.explorers.explorer import Explorer
from lib.explorers.notice import Notice
from lib.explorers.picture import Picture
from lib.explorers.style import as_typed, panels, segments

__all__ = [
    "Explorer",
    "Notice",
    "Picture",
    "as_typed",
    "choice",
    "log_slider",
    "panels",
    "player",
    "segments",
    "slider",
]
