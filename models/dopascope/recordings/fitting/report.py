"""What a lab takes away from a fit: its tables, its verdicts and each trial's δ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dopascope.arrays import Floats
from dopascope.parameters import ParameterError
from dopascope.recordings.fitting.assessment import ENOUGH_TRIALS, Finding, TheoryFit
from dopascope.recordings.fitting.intervals import Interval
from dopascope.recordings.fitting.ranking import FEWEST_ANIMALS, Ranking
from dopascope.recordings.model import Model
from dopascope.recordings.recording import Recording
from dopascope.representations import CODE_LABELS

_NAMES = {
    "learning_rate": "the learning rate",
    "trace_decay": "the trace decay",
    "discount_time": "the discount time",
    "start": "whether the animal starts naive or trained",
}
_FINDINGS = {
    "too-few": f"Too few trials to tell: a verdict needs {ENOUGH_TRIALS}.",
    "nothing": "Nothing predicts held-out trials better than a flat line.",
    "no-learning": (
        "No learning: TD predicts held-out trials no better than fixed responses that drift."
    ),
    "better": "Learning: TD predicts held-out trials better than fixed responses that drift.",
}


@dataclass(frozen=True, eq=False)
class SubjectFit:
    """`model` is the Recordings page's TD model. `theories` has it too, beside all the others.

    Each R² is of single trials, held out from their fit.
    """

    subject: str
    trials: int
    model: Model
    baseline_r2: float
    free_gains: int
    """How many trials had a gain of their own."""
    theories: dict[str, TheoryFit]
    ranking: Ranking
    notes: tuple[str, ...]

    @property
    def _own(self) -> TheoryFit:
        return self.theories[f"trial-{self.model.representation}"]

    @property
    def finding(self) -> Finding:
        return self._own.finding

    @property
    def held_out_r2(self) -> float:
        return self._own.held_out_r2

    @property
    def intervals(self) -> dict[str, Interval]:
        return self._own.intervals | self._own.sensor_intervals

    @property
    def undetermined(self) -> tuple[str, ...]:
        return self._own.undetermined

    @property
    def cue_delta(self) -> Floats:
        return self._own.cue_delta

    @property
    def outcome_delta(self) -> Floats:
        return self._own.outcome_delta

    @property
    def r2_by_representation(self) -> dict[str, float]:
        return {code: self.theories[f"trial-{code}"].held_out_r2 for code in CODE_LABELS}

    @property
    def verdict(self) -> str:
        said = _FINDINGS[self.finding]
        if self.finding != "better":
            return f"{said} These data do not determine any learning parameter."
        if self.undetermined:
            names = " or ".join(_NAMES[name] for name in self.undetermined)
            return f"{said} These data do not determine {names}."
        return said

    def summary(self) -> dict[str, Any]:
        return {
            "subject": self.subject,
            "trials": self.trials,
            **self.model.model_dump(exclude={"match_gain"}),
            "held_out_r2": self.held_out_r2,
            "baseline_r2": self.baseline_r2,
            "r2_by_representation": self.r2_by_representation,
            "intervals": {name: list(interval) for name, interval in self.intervals.items()},
            "finding": self.finding,
            "undetermined": list(self.undetermined),
            "verdict": self.verdict,
            "notes": list(self.notes),
        }

    def to_dict(self) -> dict[str, Any]:
        theories = [each.to_dict() for each in self.theories.values()]
        return self.summary() | {"theories": theories, "ranking": self.ranking.to_dict()}


@dataclass(frozen=True, eq=False)
class Fit:
    """One fit per subject. `left_out` says why any subject has none."""

    recording: Recording
    fits: list[SubjectFit]
    left_out: tuple[str, ...]

    @property
    def ranking(self) -> Ranking | None:
        """Across the animals that have enough trials, if there are three or more."""
        judged = [each.ranking for each in self.fits if each.finding != "too-few"]
        return Ranking.across(judged) if len(judged) >= FEWEST_ANIMALS else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "fits": [each.to_dict() for each in self.fits],
            "ranking": self.ranking and self.ranking.to_dict(),
            "left_out": list(self.left_out),
            "understood": list(self.recording.understood),
        }

    def to_table(self) -> dict[str, Any]:
        """Columns with a row per subject, ready for `pandas.DataFrame`."""
        understood = " ".join(self.recording.understood)
        return _columns([_flat(each) | {"understood": understood} for each in self.fits])

    def theory_table(self) -> dict[str, Any]:
        """Columns with a row for each subject, theory and fitted parameter."""
        return _columns(
            [
                {
                    "subject": each.subject,
                    "theory": fit.key,
                    "held_out_r2": fit.held_out_r2,
                    "baseline_r2": each.baseline_r2,
                    "finding": fit.finding,
                    "start": fit.start,
                    "parameter": name,
                    "value": getattr(fit.theory, name, np.nan),
                    "low": low,
                    "high": high,
                    "determined": bool(name) and name not in fit.undetermined,
                }
                for each in self.fits
                for fit in each.theories.values()
                for name, (low, high) in (fit.intervals or {"": Interval(np.nan, np.nan)}).items()
            ]
        )

    def regressor(self, theory: str | None = None) -> dict[str, Any]:
        """Columns with a row per trial: the fitted δ at its cue and outcome, in units of reward.

        Unless `finding` is "better", the fit found no learning, and the δ mean nothing.
        """
        keys = self.fits[0].theories
        key = theory or f"trial-{self.fits[0].model.representation}"
        if key not in keys:
            raise ParameterError("theory", f"should be one of {', '.join(keys)}, got {key!r}")
        fits = [each.theories[key] for each in self.fits]
        trials = [np.flatnonzero(self.recording.subject == each.subject) for each in self.fits]
        return {
            **self.recording.labels(np.concatenate(trials)),
            "cue_delta": np.concatenate([each.cue_delta for each in fits]),
            "outcome_delta": np.concatenate([each.outcome_delta for each in fits]),
            "finding": np.repeat([each.finding for each in fits], [len(each) for each in trials]),
        }


def _columns(rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def _flat(fit: SubjectFit) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in fit.summary().items():
        if key == "r2_by_representation":
            row |= {f"{code.replace('-', '_')}_r2": r2 for code, r2 in value.items()}
        elif key != "intervals":
            row[key] = " ".join(value) if isinstance(value, list) else value
        if key in fit.intervals:
            row[f"{key}_low"], row[f"{key}_high"] = fit.intervals[key]
    return row
