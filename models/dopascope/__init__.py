"""Models of how animals learn to predict reward, and of the dopamine signal that teaches them.

Each lesson is a module with `Parameters` and `simulate`:

>>> from dopascope import td
>>> td.simulate(td.Parameters(trials=20)).delta.shape
(20, 51)
"""

from dopascope import theories
from dopascope.experience import Experience

__all__ = ["Experience", "theories"]
