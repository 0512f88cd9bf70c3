"""What a table says about each trial: whose it is, its condition and its outcome."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dopascope.arrays import Floats
from dopascope.files import check, headings
from dopascope.files.map.sheet import Sheet
from dopascope.files.question import AmbiguityError
from dopascope.files.reading import Reading
from dopascope.files.table import Column, Rows
from dopascope.files.text import counted, listed, quoted
from dopascope.recordings.recording import Recording

# Keyword arguments for `Recording.of`.
Labels = dict[str, Any]
ROLES = [*headings.LABELS, "extra", "ignore"]
BLANK = "(blank)"
_LONGEST_LABEL = 100
# Outcomes that may be codes, unless their heading speaks of an amount.
_CODES, _CODED = (-1, 1, 2, 3, 4), f"(?!{headings.SIZE}$|reward$).*"
_REWARDED = "y|yes|rewarded|reward|delivered|hit"
_UNREWARDED = "n|no|none|nothing|(un|no|non|not) ?reward(ed)?|omit|omitted|omission|miss"


def propose(sheet: Sheet, only_sure: bool = False) -> None:
    for role, patterns in headings.LABELS.items():
        for pattern in patterns[:1] if only_sure else patterns:
            # An "id" that counts the rows names no animal.
            columns = [c for c in sheet.free(pattern) if not (pattern == "id" and c.is_counter)]
            if getattr(sheet.reading.recipe, role) == "none":
                sheet.give("ignore", columns)
            distinct = {pd.factorize(c.labels)[0].tobytes(): c for c in reversed(columns)}
            sheet.propose(role, list(distinct.values())[::-1])


def settle(sheet: Sheet) -> None:
    """Give every column of a table of trials a role, or ask for one."""
    propose(sheet)
    sheet.ignore_indices()
    check.cue_is_at_zero(sheet)
    subject, condition = sheet.having("subject_column"), sheet.having("condition_column")
    session = subject and subject + sheet.having("session_column")
    for column in sheet.free():
        is_name = not column.is_numeric and len(set(column.labels)) == column.labels.size
        if not column.varies or column.is_counter or is_name:
            sheet.give("ignore", [column])
        elif not _may_group(column) or any(map(column.follows, (session, condition))):
            sheet.give("extra", [column])
    sheet.give("extra", sheet.free(headings.SUMMARY))
    may_name = ["event_column"] * sheet.has_row_per_event
    check.has_roles(sheet, sheet.free(), may_name + ROLES[:-1])


def _may_group(column: Column) -> bool:
    """Few values, or whole numbers that come in runs, as the animals' do."""
    return column.is_categorical or bool(
        not (column.known % 1).any() and np.mean(np.diff(column.known) == 0) >= 0.5
    )


def read(sheet: Sheet, unit: str, rows: Rows = slice(None)) -> Labels:
    """`unit` is that of the table's other times."""
    reading = sheet.reading
    found: Labels = {"columns": {}}
    for role in ROLES[:-1]:
        for whole in sheet.having(role):
            column, key = whole.take(rows), role.removesuffix("_column")
            if key in ("extra", "outcome", "outcome_time"):
                check.holds_no_filler(column.numbers, reading)
            if role == "extra":
                values = column.numbers if column.is_numeric else column.labels.astype(str)
                found["columns"][column.name] = values
            elif key == "outcome":
                found["reward"] = _outcomes(rewards(sheet, whole)[rows], column, reading)
            elif key == "outcome_time":
                scale = headings.SECONDS_PER[check.delay_unit(column, unit, reading)]
                found["reward_time"] = sheet.table.values(whole)[rows] * scale
            else:
                found[key] = _groups(column, reading)
    uses = [
        f"{role[:-7].replace('_', ' ')} from {quoted(c.name)}"
        for role in headings.LABELS
        for c in sheet.having(role)
    ]
    if uses:
        reading.note(f"Labels: {', '.join(uses)}.")
    if found["columns"]:
        reading.note(f"Kept with each trial: {listed(found['columns'])}.")
    return found


def _groups(column: Column, reading: Reading) -> NDArray[np.str_]:
    labels = pd.Series(column.labels, dtype=object).str.slice(0, _LONGEST_LABEL)
    blank, name = labels == "", quoted(column.name)
    if blank.any() and not blank.iloc[0] and labels[~blank].is_unique and blank.mean() >= 0.5:
        reading.note(f"Each label in {name} is written once, and holds for the trials after it.")
        labels = labels.mask(blank).ffill()
    elif blank.any():
        reading.note(f"{name} is empty in {counted(blank.sum(), 'trial')}, labelled {BLANK}.")
        labels = labels.mask(blank, BLANK)
    distinct = labels.drop_duplicates()
    if len(alike := distinct[distinct.str.casefold().duplicated(keep=False)]):
        reading.note(f"{listed(alike)} differ only in case, and count as different labels.")
    return labels.to_numpy(str)


def rewards(sheet: Sheet, column: Column) -> Floats:
    amounts = column.numbers.copy()
    for word in pd.unique(column.labels[column.worded]):
        rows = column.labels == word
        if not headings.means(f"{_REWARDED}|{_UNREWARDED}", word):
            rule = "but an outcome is an amount, or yes or no. Correct it, or set outcome_column."
            raise sheet.table.error_at(int(rows.argmax()), column, rule)
        amounts[rows] = headings.means(_REWARDED, word)
    return amounts


def _outcomes(amounts: Floats, column: Column, reading: Reading) -> Floats:
    codes, code = np.unique(amounts[np.isfinite(amounts)]), reading.recipe.unrewarded_code
    if code not in ("", "none"):
        chosen = reading.named(
            "unrewarded_code", [f"{each:g}" for each in np.union1d(codes, _CODES)]
        )
        amounts = np.where(np.isnan(amounts), np.nan, ~np.isin(amounts, [*map(float, chosen)]))
    elif not code and codes.size > 1 and np.isin(codes, _CODES).all() and column.means(_CODED):
        answers = {f"{each:g}": f"{each:g} means no reward" for each in codes}
        question = f"Are {listed(answers)} in {quoted(column.name)} codes, or amounts?"
        raise AmbiguityError("unrewarded_code", question, answers | {"none": "Amounts"})
    empty, meaning = np.isnan(amounts), reading.recipe.empty_outcome
    if meaning == "auto" and 0 < empty.sum() < empty.size and amounts.all():
        raise reading.ask(
            "empty_outcome",
            f"{quoted(column.name)} marks rewards alone, and is empty in "
            f"{counted(empty.sum(), 'trial')}. What does an empty cell mean?",
        )
    return np.where(empty, 0, amounts) if meaning == "unrewarded" else amounts


def with_stated_outcomes(recording: Recording, reading: Reading) -> Recording:
    """Fill in the rewards, and their time, that the recipe states."""
    recipe, reward, times = reading.recipe, recording.reward, recording.reward_time
    if recipe.rewarded:
        names = recording.conditions
        chosen = {"all": names, "none": []}.get(recipe.rewarded)
        stated = np.isin(
            recording.condition, reading.named("rewarded", names) if chosen is None else chosen
        )
        if (differ := np.isfinite(reward) & ((reward > 0) != stated)).any():
            question = (
                f"The file's own outcomes differ from this in {counted(differ.sum(), 'trial')}."
            )
            others = [
                ("outcome_column", "none", "Drop the outcome column"),
                ("reward_event", "none", "Drop the reward event"),
            ]
            raise AmbiguityError("rewarded", question, {"auto": "Believe the file"}, others)
        reward = np.where(np.isnan(reward), stated, reward)
    if recipe.reward_time is not None:
        # Where there was no reward, files put 0 or −1 for its time.
        missing = np.isnan(times) | ((times <= 0) & (reward == 0) & (times > 0).any())
        times = np.where(missing, recipe.reward_time, times)
        if missing.any():
            reading.note(
                f"Where the file gives no time, reward is due at {recipe.reward_time:g} s."
            )
    return replace(recording, reward=reward, reward_time=times)
