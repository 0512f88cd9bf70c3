"""Read a design from text. A near miss gets advice that leads to the experiment that was meant.

design   = group {(";" | new line) group}
group    = [name ":"] phase {"|" phase}
phase    = [["!"] block {"/" block} {"," setting}]
block    = [count] [cues {">" cues}] ("-" | reward {reward}) ["?"]
"""

import re
from functools import lru_cache

from dopascope.design import habits, read_time
from dopascope.design.errors import DesignError
from dopascope.design.names import HEADINGS
from dopascope.design.read_trial import TrialReader
from dopascope.design.scanner import LETTER, Scanner
from dopascope.design.structure import Design, Group, Phase, default_name

MAX_GROUPS = 12
MAX_NAME = 60

# A name's trials may start on the next line.
_NAME = r"([^\s:;|][^:;|\n]*):(\s*\n(?![^:;|\n]*:))?"
_TRIAL_BEFORE_NAME = re.compile(r"!?[0-9]+ ?[A-Za-z>&]+[-+?](?=[\s/,]+[^\s:])")
# Words before a phase's trials, with a colon or without.
_HEADING = (
    rf"({LETTER}[\w ]*):"
    rf"|({LETTER}[\w ]{{0,{MAX_NAME}}}?) +(?=!?[0-9]+ ?[x×]? ?({LETTER}|\()[^0-9:;|\n]*[-+?−])"
    rf"|((?=.[a-z])(?i:{HEADINGS})(?: [0-9]+)?) +(?={LETTER}|[(!])"
)
_PHASE_NAME = re.compile(r"(?i:phase|stage) ?([0-9]+|[IV]+)\b.*")
_PHASE_END = r"[|;\n]|\Z"
_TRIALS = rf"(?s:(?!{read_time.SETTING})[^|;\n])*"
_SEPARATE = "put / between trial types, | between phases or ; between groups."


@lru_cache(maxsize=256)
def parse(text: str) -> Design:
    """The design that `text` spells, or a `DesignError`. Nothing is expanded."""
    return _Reader(text).design()


class _Reader:
    def __init__(self, text: str) -> None:
        self.scanner = Scanner(text)
        self.trials = TrialReader(self.scanner)
        self.groups: list[Group] = []

    def design(self) -> Design:
        scanner = self.scanner
        while not scanner.sees(r"\Z"):
            if not scanner.take(r"(\||[^\S\n])*([;\n]|\Z)"):  # Blank lines are not groups.
                self.groups.append(self.group())
        if not self.groups:
            raise scanner.mistake("write at least one trial, such as 10A+.", 0)
        return Design(tuple(self.groups))

    def group(self) -> Group:
        scanner = self.scanner
        first = len(scanner.text) - len(re.sub(r"^[|\s]*", "", scanner.text[scanner.start :]))
        if len(self.groups) == MAX_GROUPS:
            raise scanner.mistake(f"use at most {MAX_GROUPS} groups.", first)
        label = scanner.take(_NAME)
        name = self.name(label) if label else default_name(len(self.groups))
        if any(name == group.name for group in self.groups):
            raise scanner.mistake("give this group a name that no other group has.", first)
        after_name = scanner.end
        phases = [self.phase(name if label else "", is_first=True)]
        while scanner.take(r"\|"):
            phases.append(self.phase())
        group = Group(name, tuple(phases))
        if not group.trials:
            scanner.take(r"\n\s*")
            if scanner.sees(_PHASE_NAME.pattern):
                self.refuse_heading(name, is_first=True)
            raise scanner.mistake("write this group's trials, such as 10A+.", after_name)
        if self.groups and label:
            self.refuse_phase_as_group(group, first)
        elif self.groups:
            self.refuse_wrapped_line(group, first)
        return group

    def name(self, label: re.Match[str]) -> str:
        name = " ".join(label[1].split())
        if len(name) > MAX_NAME or not name.isprintable():
            advice = f"write a name of at most {MAX_NAME} visible characters."
            raise self.scanner.mistake(advice, label.start())
        if trial := _TRIAL_BEFORE_NAME.match(label[1]):
            raise self.scanner.mistake("put ; between groups.", label.start() + trial.end())
        return name

    def refuse_phase_as_group(self, group: Group, first: int) -> None:
        above = self.groups[-1]
        numbered = _PHASE_NAME.fullmatch(group.name) and _PHASE_NAME.fullmatch(above.name)
        if numbered or (group.name.lower() == "test" and all(t.probe for t in group.types)):
            joined = " | ".join(map(str, above.phases + group.phases))
            reason = "a name starts a new group of untrained animals, and phases have no names"
            raise self.scanner.mistake(f"{reason}: write “{joined}”.", first)

    def refuse_wrapped_line(self, group: Group, first: int) -> None:
        """A line break beside a | may start a group, or carry on the one above."""
        before = re.sub(r"[^\S\n]", "", self.scanner.text[:first])
        gap = before[len(before.rstrip("|;\n")) :]
        above = self.groups[-1]
        is_unnamed = above.name == default_name(len(self.groups) - 1)
        is_control = is_unnamed and len(above.phases) == len(group.phases)
        if ";" not in gap and ("|\n" in gap or ("\n|" in gap and not is_control)):
            advice = "join this line to the one above or, if it is a new group, give it a name."
            raise self.scanner.mistake(advice, first)

    def phase(self, name: str = "", is_first: bool = False) -> Phase:
        if self.scanner.sees(_PHASE_END):
            return Phase(())
        self.refuse_heading(name, is_first)
        self.refuse_habits()
        return self.filled_phase()

    def refuse_heading(self, name: str, is_first: bool) -> None:
        scanner = self.scanner
        if not (heading := scanner.take(_HEADING)):
            return
        words = heading[0].rstrip(": ")
        trials = scanner.expect(r"[^|;\n:]*(?![^|;\n]*:)|[^\s:]*|", "")[0].strip() or "10A+"
        if is_first and not name:
            advice = f"a group's name ends with a colon: write “{words}: {trials}”."
        elif is_first:
            advice = f"phases have no names: write “{name}: {trials}”, with | between phases."
        else:
            advice = f"phases have no names: write “| {trials}”."
            if not re.match(r"(?i)phase|stage|test|probe|train|extinction|day", words):
                advice += f" A name goes first in its group: “; {words}: {trials}” starts one."
        raise scanner.mistake(advice, heading.start() + len(words))

    def refuse_habits(self) -> None:
        scanner = self.scanner
        trials = scanner.sees(_TRIALS)
        if not trials or not (correction := habits.correct(trials[0].rstrip(), scanner.text)):
            return
        try:
            _Reader(correction.text).filled_phase()
        except DesignError:
            advice = f"{correction.reason}, as in 10 tone & (CS1)+."
        else:
            advice = f"{correction.reason}: write “{correction.text}”."
        raise scanner.mistake(advice, trials.start() + correction.position)

    def filled_phase(self) -> Phase:
        scanner = self.scanner
        shuffled = bool(scanner.take("!"))
        if shuffled and scanner.sees(_PHASE_END):
            raise scanner.mistake("write the trials to shuffle, as in !10A+/10B-.", scanner.end)
        blocks = [self.trials.block()]
        while scanner.take("/"):
            blocks.append(self.trials.block())
        settings = read_time.settings(scanner)
        if scanner.sees(_PHASE_END):
            return Phase(tuple(blocks), shuffled, **settings)
        if settings:
            example = "10A+/10B-, gap 3 + exp 30 max 90, background every 6"
            raise scanner.mistake(f"end the phase with its settings, in seconds: {example}.")
        if scanner.sees(read_time.SETTING.removeprefix(",")):
            raise scanner.mistake("put a comma before a setting, as in 10A+, gap 30.")
        if scanner.sees(":"):
            raise scanner.mistake("a name goes first in its group, as in 10A+ ; Control: 10B+.")
        if blocks[-1].trial.cues and scanner.sees(rf"({LETTER}+|\([^()]*\))[+?]"):
            raise scanner.mistake(f"{_SEPARATE} A compound has one outcome, as in 10AB+.")
        raise scanner.mistake(_SEPARATE)
