"""Hold the model against a recording: `read` a file, `simulate` beside it, or `fit` to it.

>>> from dopascope import recordings
>>> run = recordings.simulate(recordings.Parameters())  # beside a synthetic mouse
>>> run.predicted.shape == run.subject.recording.signal.shape
True
"""

from dopascope.files import AmbiguityError, Recipe, read
from dopascope.files import Recipe as ReadOptions
from dopascope.recordings.comparison import Parameters, Run, simulate
from dopascope.recordings.example import synthetic
from dopascope.recordings.fitting import Fit, Ranking, SubjectFit, TheoryFit, fit
from dopascope.recordings.model import Model, Setup
from dopascope.recordings.protocol import with_outcomes
from dopascope.recordings.recording import Recording

__all__ = [
    "AmbiguityError",
    "Fit",
    "Model",
    "Parameters",
    "Ranking",
    "ReadOptions",
    "Recipe",
    "Recording",
    "Run",
    "Setup",
    "SubjectFit",
    "TheoryFit",
    "fit",
    "read",
    "simulate",
    "synthetic",
    "with_outcomes",
]
