"""What a table says about each trial: whose it is, its condition and its outcome."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dopascope.arrays import Floats
from dopascope.files import check, fillers, headings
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
# Under any other heading, a yes or a 1 may as well flag an omission.
_SAYS_REWARD = (
    f"{headings.LABELS['outcome_column'][0]}|{headings.SIZE}"
    "|(is )?(rew|us|juice|water|sucrose|pellet|hit|correct)"
)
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
            if key in ("extra", "outcome", "outcome_time", "cue_time"):
                fillers.refuse(column.numbers, reading)
            if role == "extra":
                values = column.numbers if column.is_numeric else column.labels.astype(str)
                found["columns"][column.name] = values
            elif key == "outcome":
                found["reward"] = _outcomes(rewards(sheet, whole)[rows], column, reading)
            elif key in ("outcome_time", "cue_time"):
                scale = headings.SECONDS_PER[check.delay_unit(column, role, unit, reading)]
                found[key.replace("outcome", "reward")] = sheet.table.values(whole)[rows] * scale
            else:
                found[key] = _groups(column, reading)
    if "cue_time" in found:
        _count_from_the_cue(found, sheet)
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


def _count_from_the_cue(found: Labels, sheet: Sheet) -> None:
    """A trial without a cue time takes the usual one."""
    cues, origin = found["cue_time"], sheet.reading.recipe.outcome_time_from
    known = np.isfinite(cues)
    cues[~known] = np.median(cues[known]) if known.any() else 0
    for column in sheet.having("outcome_time_column") if origin != "cue" else []:
        if origin == "auto":
            question = f"What does {quoted(column.name)} count from?"
            raise sheet.reading.ask("outcome_time_from", question)
        times = found["reward_time"]
        found["reward_time"] = np.where(times > 0, np.round(times - cues, 9), times)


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
    """Each row's reward, or NaN where the column does not say."""
    amounts, bare = column.numbers.copy(), column.filled.copy()
    for word in pd.unique(column.labels[column.worded]):
        rows = column.labels == word
        if not headings.means(f"{_REWARDED}|{_UNREWARDED}", word):
            rule = "but an outcome is an amount, or yes or no. Correct it, or set outcome_column."
            raise sheet.table.error_at(int(rows.argmax()), column, rule)
        amounts[rows] = headings.means(_REWARDED, word)
        bare[rows] = headings.means("y|yes|n|no|none", word)
    if bare.any():
        amounts[bare] = _decoded(amounts[bare], column, sheet.reading)
    return amounts


def _decoded(values: Floats, column: Column, reading: Reading) -> Floats:
    """Numbers, and yes or no, may be amounts, codes, or flags on the omissions."""
    codes, key, code = np.unique(values), "unrewarded_code", reading.recipe.unrewarded_code
    are_codes = codes.size > 1 and np.isin(codes, _CODES).all()
    is_flag = not are_codes and (
        column.means(headings.OMISSION)
        or (np.isin(codes, (0, 1)).all() and not column.means(_SAYS_REWARD))
    )
    if code not in ("", "none"):
        names = [f"{each:g}" for each in np.union1d(codes, [0, *_CODES])]
        chosen = [*map(float, reading.named(key, names))]
        if is_flag and 1 in chosen:  # A trial that is no omission may still be a CS−.
            return np.where(values != 0, 0, np.nan)
        return np.where(np.isin(values, chosen), 0.0, 1.0)
    if not code and is_flag:
        answers = {"1": "Omissions: 1 is no reward", "0": "Rewards: 0 is no reward"}
        question = f"Does {quoted(column.name)} flag omissions or rewards? A yes counts as 1."
        raise AmbiguityError(key, question, answers, [("outcome_column", "none", "Neither")])
    if not code and are_codes and column.means(_CODED):
        answers = {f"{each:g}": f"{each:g} means no reward" for each in codes}
        question = f"Are {listed(answers)} in {quoted(column.name)} codes, or amounts?"
        raise AmbiguityError(key, question, answers | {"none": "Amounts"})
    return values


def _outcomes(amounts: Floats, column: Column, reading: Reading) -> Floats:
    empty, meaning = np.isnan(amounts), reading.recipe.empty_outcome
    if meaning == "auto" and 0 < empty.sum() < empty.size and amounts.all():
        raise reading.ask(
            "empty_outcome",
            f"{quoted(column.name)} marks rewards alone, and is empty in "
            f"{counted(empty.sum(), 'trial')}. What does an empty cell mean?",
        )
    if reading.recipe.unrewarded_code == "1" and not (amounts > 0).any():
        return amounts  # Among flags on the omissions, an empty cell is no omission.
    return np.where(empty, 0, amounts) if meaning == "unrewarded" else amounts


def outcomes_from_times(found: Labels, reading: Reading) -> None:
    """Where nothing else marks the rewards, a trial with no reward time may have had none."""
    meaning, reward = reading.recipe.empty_outcome, found.get("reward", np.nan)
    if "reward_time" not in found or np.any(reward > 0) or meaning == "unknown":
        return
    times = found["reward_time"]
    untimed = ~(times > 0) if (times > 0).any() else np.isnan(times)
    names = np.broadcast_to(found.get("condition", ""), times.shape)
    dry = (reward == 0) | np.isin(names, [*filter(headings.DRY_CONDITION.search, set(names))])
    if meaning == "auto" and (count := np.sum(untimed & ~dry)):
        raise AmbiguityError(
            "empty_outcome",
            f"No reward time follows the cue in {count:,} of {counted(times.size, 'trial')}. "
            "Did reward come in those?",
            {"unrewarded": "No, it was omitted", "unknown": "Yes, or not known"},
        )
    if untimed.any():
        found["reward"] = 1.0 * ~(untimed | dry)


def with_stated_outcomes(recording: Recording, reading: Reading) -> Recording:
    """Fill in the rewards, and their time, that the recipe states."""
    recipe, reward, times = reading.recipe, recording.reward, recording.reward_time
    if recipe.rewarded:
        names = recording.conditions
        chosen = {"all": names, "none": []}.get(recipe.rewarded)
        stated = np.isin(
            recording.condition, reading.named("rewarded", names) if chosen is None else chosen
        )
        only_omissions = np.isnan(reward).any() and not (reward > 0).any()
        if (differ := np.isfinite(reward) & ((reward > 0) != stated)).any() and not only_omissions:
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
