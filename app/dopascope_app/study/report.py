"""What a lab takes away from a study: tables, figures, its methods and its script."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dopascope.files.text import counted
from dopascope.parameters import ParameterError
from dopascope.study import Result, Study, layout, methods
from dopascope_app import fit_table
from dopascope_app.figures.blocks import Table, number
from dopascope_app.figures.svg import svg
from dopascope_app.lesson import Drawing
from dopascope_app.study import figures

_WIDTH, _HEIGHT = 640, 320


def summary(study: Study) -> str:
    recording = study.recording
    days = len(set(zip(recording.subject.tolist(), recording.session.tolist(), strict=True)))
    counts = {"animal": len(recording.subjects), "day": days, "trial": recording.trials}
    return ", ".join(counted(count, noun) for noun, count in counts.items()) + "."


def problems(study: Study) -> list[str]:
    return [f"Left out {path}: {why}" for path, why in study.failed.items()] + study.notes


def effect_table(result: Result) -> Table:
    def cell(value: float, digits: int) -> str:
        return "–" if np.isnan(value) else f"{value:.{digits}f}".replace("-", "−")

    rows = [
        [
            name,
            cell(each.test.mean, 3),
            cell(each.test.t, 2),
            "–" if np.isnan(each.test.p) else number(each.test.p, 2),
            *(cell(r, 3) for r in each.r),
        ]
        for name, each in result.effects.items()
    ]
    return Table(["r against", "Mean", "t", "p", *result.animals], rows)


def text(result: Result) -> str:
    """For a terminal."""
    recording = result.study.recording
    days = [
        f"{each.subjects[0]}: {', '.join(dict.fromkeys(each.session.tolist()))}"
        for each in recording.by_subject()
    ]
    verdicts = [f"{name}: {figures.verdict(each)}" for name, each in result.effects.items()]
    parts = [[summary(result.study), *days], problems(result.study)]
    if result.effects:
        parts += [[fit_table.aligned(effect_table(result))], verdicts]
    if result.fit:
        table = fit_table.aligned(fit_table.theory_table(result.fit))
        parts += [[table], [*fit_table.theory_notes(result.fit), *result.fit.left_out]]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def files(result: Result, drawings: dict[str, Drawing]) -> dict[str, str]:
    """Each file's text, by its name."""
    found = {f"{name}.csv": fit_table.csv(columns) for name, columns in _tables(result)}
    for name, drawing in drawings.items():
        assert drawing.figure is not None
        height = max(_HEIGHT, int(drawing.figure.to_dict()["layout"]["meta"]["grid"]["least"]))
        found[re.sub(r"\W+", "_", name)[:80] + ".svg"] = svg(drawing.figure, _WIDTH, height)
    return found | {
        "methods.txt": methods.paragraph(result) + "\n",
        "repeat.py": methods.script(result),
        "recipe.toml": result.study.recipe.to_toml(),
        "days.toml": layout.days_toml(result.study.days),
    }


def _tables(result: Result) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "trials", result.trials
    time, animals, means = result.study.recording.time, result.animals, result.means
    condition, animal, sample = np.indices((len(means), len(animals), time.size)).reshape(3, -1)
    yield (
        "means",
        {
            "condition": np.array(list(means))[condition],
            "animal": np.array(animals)[animal],
            "time": time[sample],
            "signal": np.ravel(list(means.values())),
        },
    )
    if effects := result.effects.values():
        by_animal = {
            key: np.concatenate([getattr(each, key) for each in effects])
            for key in ("trials", "r", "slope")
        }
        names = np.repeat(list(result.effects), len(animals))
        yield "effects", {"against": names, "animal": animals * len(effects), **by_animal}
        tests = [each.test for each in effects]
        columns = dict(zip(tests[0]._fields, zip(*tests, strict=True), strict=True))
        yield "tests", {"against": list(result.effects), **columns}
    if result.fit:
        yield "theories", result.fit.theory_table()


def save(result: Result, folder: str | os.PathLike[str]) -> list[str]:
    """Only an earlier result is written over. Returns the names of what else the folder holds."""
    require_usable(Path(folder))
    made = files(result, figures.drawings(result))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, content in made.items():
        (Path(folder) / name).write_bytes(content.encode())
    return sorted(path.name for path in Path(folder).iterdir() if path.name not in made)


def require_usable(folder: Path) -> None:
    is_ours = (folder / "repeat.py").is_file() and (folder / "methods.txt").is_file()
    if folder.exists() and not (folder.is_dir() and (is_ours or not any(folder.iterdir()))):
        raise ParameterError("out", f"should be a new or empty folder, and {folder} is neither")
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ParameterError("out", f"cannot be written to: {folder}")


def plot(result: Result, name: str, width: int = 900, height: int | None = None) -> Any:
    from dopascope_app.plot import standalone  # plotly is slow to load.

    drawings = figures.drawings(result)
    if name not in drawings:
        raise ParameterError("name", f"should be one of {', '.join(drawings)}, got {name!r:.60}")
    return standalone(drawings[name], width, height)
