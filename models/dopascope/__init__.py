"""Models of how animals learn to predict reward, and of the dopamine signal that teaches them.

Each lesson is a module with `Parameters` and `simulate`:

>>> from dopascope import td
>>> td.simulate(td.Parameters(trials=20)).delta.shape
(20, 51)
"""

from dopascope import theories
from dopascope.experience import Experience
from dopascope.runs import plot
from dopascope.sweeps import sweep

__version__ = "0.2.0"

__all__ = ["Experience", "plot", "sweep", "theories"]
