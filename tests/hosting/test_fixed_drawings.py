"""A slow drawing is made once for all workers, and keeps no one waiting."""

import os
from functools import partial

import pytest
from flask import Flask

from dopascope_app import fixed_drawings
from dopascope_app.background import Background
from dopascope_app.budget import Busy
from dopascope_app.cache import ResponseCache
from dopascope_app.fixed_drawings import FixedDrawings


def test_a_slow_drawing_outlasts_its_request_and_holds_up_no_other_run(tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "pipe")
    cache, background = ResponseCache(Flask(__name__), "release", None), Background()
    drawings = FixedDrawings(cache, background)
    monkeypatch.setattr(fixed_drawings, "PATIENCE", 0)
    try:
        with pytest.raises(Busy, match="still being computed"):
            drawings.get("slow", pipe.read_text)
        assert background.run(partial(abs, -2)) == 2
    finally:
        pipe.write_text("drawn")
    monkeypatch.setattr(fixed_drawings, "PATIENCE", 60)
    assert drawings.get("slow", pipe.read_text) == "drawn"
    assert FixedDrawings(cache, background).get("slow", os.getpid) == "drawn"
