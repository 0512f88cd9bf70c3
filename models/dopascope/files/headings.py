"""The words that labs use in headings. They only propose roles; a recipe overrules them."""

import re

SECONDS_PER = {"s": 1.0, "ms": 1e-3, "min": 60.0}
_UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], "s"),
    **dict.fromkeys(["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"], "ms"),
    **dict.fromkeys(["min", "mins", "minute", "minutes"], "min"),
}

_ID = "( ?(id|name|number|num|no|nr|index|idx|label|code))?"
_CUE = "(cue|cs|tone|odou?r|light|stim|stimulus)"
CUE_TIME = f"{_CUE}( (on|onset|start|times?|delay))+"
# For each label, the headings that surely mean it, then those that do if nothing else does.
LABELS = {
    "subject_column": (f"(subject|subj|mouse|animal|rat|monkey|participant){_ID}", "id"),
    "phase_column": (f"(phase|stage){_ID}",),
    "session_column": (f"(session|day){_ID}", "date"),
    "trial_column": (f"trial{_ID}",),
    "condition_column": (f"condition{_ID}|cond|trial ?type", f"{_CUE}( type)?{_ID}", "group|type"),
    "cue_time_column": (),  # Always asked for, as the trials may be aligned already.
    "outcome_column": (
        "(is )?rewarded|outcome|reward( (size|amount|magnitude|volume))?"
        "|(is |reward )?(omit(ted)?|omissions?|unrewarded|no reward)( trial)?",
    ),
    "outcome_time_column": ("(outcome|reward|us) (time|onset|delay)s?",),
}
LABEL = "|".join([CUE_TIME, *(pattern for patterns in LABELS.values() for pattern in patterns)])
NAMING = (
    "|".join(LABELS[f"{key}_column"][0] for key in ("subject", "session", "condition")) + "|id|date"
)
TIME = "t|(\\w+ )?time( ?(stamp|point))?s?|time \\w+|ts|s|ms|sec|seconds"
SPIKES = ".*spike.*"
NEURON = f"(unit|neuron|cell|cluster|spike cluster)s?{_ID}"
TRIAL_STEM = ".*(trial|sweep)s?"
# pMAT's TrialData_1, TrialData_2, … are the samples of a trial, despite their name.
SAMPLE_STEM = "trial ?data|photometry|sample|frame|bin|time|timepoint"
INDEX = "unnamed \\d+|index|idx|x|row|(sample|frame)( ?(counter|number|index))?"
EVENT = f"(event|marker|behaviou?r)s?{_ID}|event type|name|code|label|type|annotation"
ANY_EVENT = "(event ?|start ?)?(onsets?|times?|time ?stamps?)?|(.* )?column \\d+"
EVENT_END = ".*\\b(offset|off|end|stop|duration)\\b.*"
SIZE = "(.* )?(data|value|size|amount|magnitude|volume)"
CUE = f"{_CUE}( (on|onset|time|times))*"
NO_REWARD = ".*\\b(cue|no|non|omitted|omission|off|offset|end|lick\\w*|port|poke|entry)\\b.*"
REWARD = f"(?!{NO_REWARD}).*\\b(rewards?|us|solenoid|juice|water|sucrose|pellet)\\b.*"
# Neurophotometrics keeps the LED in the three lowest bits of this column.
LED = "led state|flags"
STATISTIC = "mean|average|avg|median|sem|err|std|stdev|stderr|total|sum"
SURE_SUMMARY = f".*\\b({STATISTIC})\\b.*|bin \\d+ \\d+.*"
SUMMARY = f"{SURE_SUMMARY}|.*\\b(error|sd|se|ci|min|max|n|count|variance)\\b.*"
DFF = ".*(d ?f ?f|d ?f over f|delta ?f|δ ?f).*"
CONTROL = ".*(iso|405|410|415|control|reference).*"
OMISSION = ".*\\b(omi[st]\\w*|unrewarded|no reward|withheld|catch)\\b.*"
# Searched for in a condition's name as it is written, with its sign.
DRY_CONDITION = re.compile(
    r"(?i)(?<![a-z])(cs ?\w?[-−–](?!\w)|cs[ _]?minus|omi[st]|catch|(un|no|non|not)[ _-]?reward)"
)


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:100]).lower())


def unit_of(heading: str) -> str | None:
    """
    >>> unit_of("Time(s)"), unit_of("spike_times_ms"), unit_of("Onset")
    ('s', 'ms', None)
    """
    return _UNITS.get("".join(_words(heading)[-1:]))


def means(pattern: str, heading: str) -> bool:
    """Whether a heading matches, whatever its case, punctuation and time unit.

    >>> means(LABEL, "RewardTime (ms)")
    True
    """
    words = _words(heading)
    if len(words) > 1 and words[-1] in _UNITS:
        words = words[: -2 if words[-2] == "in" else -1]
    return re.fullmatch(pattern, " ".join(words)) is not None
