"""Fit theories to each subject, and test them against a baseline that cannot learn."""

from dopascope.recordings.fitting.assessment import TheoryFit
from dopascope.recordings.fitting.jobs import fit
from dopascope.recordings.fitting.ranking import Ranking
from dopascope.recordings.fitting.report import Fit, SubjectFit

__all__ = ["Fit", "Ranking", "SubjectFit", "TheoryFit", "fit"]
