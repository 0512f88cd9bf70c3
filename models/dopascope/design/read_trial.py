"""Read one block of trials, such as `10 B>A+2~0.5`."""

import re
from dataclasses import replace

from dopascope.design import read_time
from dopascope.design.errors import DesignError
from dopascope.design.names import (
    in_order,
    is_letter,
    is_reserved,
    is_word,
    looks_like_a_word,
    written,
)
from dopascope.design.scanner import LETTER, MINUS, NUMBER, Scanner
from dopascope.design.seconds import Seconds
from dopascope.design.structure import Block
from dopascope.design.trial import CueMarks, Laser, Outcome, TrialType

MAX_TRIALS = 1_000_000
MAX_CUE_NAME = 24

_CUE = rf"{LETTER}|\("
# Nothing in a name is markup, and no name starts as a spreadsheet's formula does.
_NAME = re.compile(r"[^\W_][\w +\-−.%']*")
# A small x is "times" only between a count and a cue: `10x+` and `10xa+` still have the cue X.
_TIMES = (
    rf"[×*]|x(?=\s+{LETTER}|\s*\()|(?<=[0-9])x(?=[A-Z])"
    rf"|(?i:trials?(\s+of)?|times)(?!{LETTER})"
)
_NEXT_BLOCK = rf"(?<=\s)[0-9]+\s*({_CUE})"
_LOST_PLUS = " In a link, write + as %2B."
_LASERS = "[laser +1] adds to dopamine, and [laser =0] clamps it"


class TrialReader:
    """Keeps a design's count of trials, and its cues' names as they were first spelled."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.trials = 0
        self.names: dict[str, str] = {}

    def block(self) -> Block:
        scanner, start = self.scanner, self.scanner.start
        count = scanner.take(NUMBER)
        repeats = float(count[0]) if count else 1.0
        self.trials += int(min(repeats, MAX_TRIALS + 1))
        if self.trials > MAX_TRIALS:
            raise scanner.mistake(f"use fewer trials: a design has at most {MAX_TRIALS:,}.", start)
        if repeats < 1 or not repeats.is_integer():
            raise scanner.mistake("write a whole number of trials from 1 up, as in 10A+.", start)
        if count:
            scanner.take(_TIMES)
        stages = self.stages()
        outcomes = self.outcomes()
        if not outcomes and not (stages and scanner.sees(r"\?")):
            raise self.unfinished(start, has_cues=bool(stages))
        trial = TrialType(
            tuple(tuple(cue.cue for cue in stage) for stage in stages),
            outcomes or (Outcome(),),
            probe=bool(scanner.take(r"\?")),
            marks=tuple(cue for stage in stages for cue in stage if cue != CueMarks(cue.cue)),
        )
        return Block(int(repeats), trial)

    def unfinished(self, start: int, has_cues: bool) -> DesignError:
        scanner = self.scanner
        advice = "write a trial such as 10AB+: count, cues, then + or -."
        if has_cues:
            advice = "end the trial with + (reward), - (none) or ? (probe), as in 10A+."
        if start < scanner.end < scanner.start:
            return scanner.mistake(advice + _LOST_PLUS, scanner.end)
        return scanner.mistake(advice)

    def stages(self) -> list[list[CueMarks]]:
        scanner = self.scanner
        stages: list[dict[str, CueMarks]] = []
        while scanner.sees(_CUE):
            earlier = [cue.onset for stage in stages for cue in stage.values()]
            stages.append({})
            while scanner.sees(_CUE):
                start, names = scanner.start, self.cue_names()
                marks = self.cue_marks()
                if marks.onset is not None and any(
                    onset is not None and onset >= marks.onset for onset in earlier
                ):
                    raise scanner.mistake("a cue after > needs a later onset: B@0>A@1+.", start)
                for place, name in enumerate(names):
                    if any(name in stage for stage in stages):
                        raise self.repeated(name, start, place, "".join(names))
                    stages[-1][name] = replace(marks, cue=name)
                if scanner.take("&") and not scanner.sees(_CUE):
                    raise scanner.mistake("write the other cue, as in tone & light+.")
            if not scanner.take(">"):
                break
            if not scanner.sees(_CUE):
                raise scanner.mistake("write the cue that comes next, as in B>A+.")
        return [[stage[name] for name in in_order(stage)] for stage in stages]

    def repeated(self, name: str, start: int, place: int, letters: str) -> DesignError:
        advice = f"write {name} only once in a trial."
        if len(name) == 1 and len(letters) > 2:
            advice += f" Each capital is a cue: for one cue, write {letters.lower()}."
        return self.scanner.mistake(advice, start + place)

    def cue_names(self) -> list[str]:
        """The one cue of a word or of parentheses, or one for each letter."""
        scanner, start = self.scanner, self.scanner.start
        if word := scanner.take(f"{LETTER}+"):
            name = word[0]
            if is_reserved(name) and is_word(name):
                advice = f"“{name}” is not a cue: leave it out or, if it is one, write ({name})."
                raise scanner.mistake(advice, start)
            if not is_word(name):
                if not name.isascii():
                    raise scanner.mistake(f"write this cue's name as ({name[:30]}).", start)
                if looks_like_a_word(name):
                    one, many = written(name[:30].lower()), "".join(in_order(name.upper()))
                    advice = f"each letter of {name[:30]} is a cue: for one cue, write {one}"
                    raise scanner.mistake(f"{advice}; for a compound, {many}.", start)
                return [self.known(letter, start) for letter in name]
        else:
            closed = scanner.expect(r"\(([^()\n]*)\)", "close the name with ), as in (CS1)+.")
            name = " ".join(closed[1].split())
        if len(name) > MAX_CUE_NAME or not _NAME.fullmatch(name):
            advice = f"name a cue with up to {MAX_CUE_NAME} letters, digits or + - _ . % '"
            raise scanner.mistake(f"{advice}, starting with a letter or digit.", start)
        if name.casefold() in ("reward", "omission"):
            raise scanner.mistake("a reward is + and an omission is -, as in 10A+.", start)
        return [self.known(name, start)]

    def known(self, name: str, position: int) -> str:
        """Case never tells two cues apart."""
        spelled = self.names.setdefault(name.casefold(), name.upper() if is_letter(name) else name)
        for other in self.names.values():
            if len(other) > 1 and other.isupper() and all(c.lower() in self.names for c in other):
                advice = f"rename ({other}), which would look like a compound of its letters."
                raise self.scanner.mistake(advice, position)
        return spelled

    def cue_marks(self) -> CueMarks:
        scanner = self.scanner
        onset = scanner.number("the cue's onset in seconds", "A@1+") if scanner.take("@") else None
        if scanner.sees(r"\.\."):
            raise scanner.mistake("write a cue's onset and duration as in A@1[for 2]+.")
        duration = laser = None
        if scanner.take(r"\["):
            while duration is None or laser is None:
                if duration is None and scanner.word("for"):
                    duration = read_time.time(scanner, "A[for 2]+")
                    if not duration:
                        raise scanner.mistake("write a duration above 0.", scanner.end - 1)
                elif laser is None and scanner.word("laser"):
                    laser = self.laser()
                else:
                    raise scanner.mistake(f"[for 2] is a cue's duration; {_LASERS}.")
                if not scanner.take(","):
                    break
            scanner.expect(r"\]", "close the brackets, as in A[for 2, laser =0]+.")
        return CueMarks("", onset, duration, laser)

    def laser(self) -> Laser:
        scanner = self.scanner
        clamps = bool(scanner.take("="))
        sign = scanner.take(rf"\+|{MINUS}")
        if not clamps and not sign:
            raise scanner.mistake(f"{_LASERS}.")
        level = scanner.number("the laser's level", "[laser +1]")
        return Laser(-level + 0.0 if sign and sign[0] != "+" else level, clamps)

    def outcomes(self) -> tuple[Outcome, ...]:
        scanner = self.scanner
        if scanner.take(MINUS):
            if scanner.sees("[.0-9~]"):
                advice = "- means no reward. For punishment write A+-1; otherwise put / between "
                raise scanner.mistake(advice + "trial types, or | between phases.")
            return (self.timed(Outcome()),)
        rewards: list[Outcome] = []
        while plus := scanner.take(r"\+"):
            rewards.append(self.timed(self.reward()))
            if len(rewards) > 1 and not all(reward.time for reward in rewards):
                advice = "write A+2 for a larger reward, or give each its time, as in A+@1 +@3."
                raise scanner.mistake(advice, plus.start())
            if scanner.sees(rf"[~@%]|(?<=[0-9]),[0-9]+(?![0-9]*\s*({_CUE}))"):
                advice = "write the amount, probability and time in that order, as in A+2~0.5@1.5."
                raise scanner.mistake(advice)
        return tuple(rewards)

    def reward(self) -> Outcome:
        scanner, amount, probability = self.scanner, 1.0, 1.0
        if scanner.take(MINUS):
            example = "A+-1; partial reward is A+~0.5"
            amount = -scanner.number("the size of the punishment", example) + 0.0
        elif scanner.sees(NUMBER) and not scanner.sees(_NEXT_BLOCK):
            amount = scanner.number("an amount", "A+2")
        if scanner.take("~"):
            probability = scanner.number("a probability", "A+~0.5", most=1)
        return Outcome(amount, probability)

    def timed(self, outcome: Outcome) -> Outcome:
        scanner = self.scanner
        time: Seconds | None = None
        laser = None
        if scanner.take(r"@\s*\("):
            time = read_time.distribution(scanner)
            scanner.expect(r"\)", "close the time with ), as in A+@(normal 2 sd 0.5).")
        elif scanner.take("@"):
            time = read_time.fixed_or_range(scanner, "A+@1.5, A+@1..3 or A+@(exp 2)")
        if scanner.take(r"\["):
            scanner.expect("(?i:laser)", f"after + or -, {_LASERS}.")
            laser = self.laser()
            scanner.expect(r"\]", "close the brackets, as in A+[laser +1].")
        return replace(outcome, time=time, laser=laser)
