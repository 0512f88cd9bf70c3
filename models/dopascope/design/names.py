"""Cue names: a capital letter, a word such as `tone`, or anything else in parentheses."""

import re
from collections.abc import Iterable, Sequence

# Words that people put beside a trial. Read as cues, they would change the experiment unseen.
HEADINGS = "control|exp|experiment|extinction|group|phase|probe|stage|test|train|training"
_ASIDES = (
    "alone|and|gap|nonreinforced|only|paired|plus|reinforced|rewarded|then|times|trial|trials"
    "|unpaired|unreinforced|unrewarded|with|without"
)
_NOT_CUES = frozenset(f"{HEADINGS}|{_ASIDES}".split("|"))
# Any other three capitals, such as TLA, are as likely to be a compound.
_SHORT_WORDS = frozenset({"BAR", "CUE", "FAN", "HUM", "LED", "MID", "RED"})
_TWO_LETTER_WORDS = frozenset({"go", "Go", "no", "No", "on", "On", "hi", "Hi", "lo", "Lo"})


def is_word(name: str) -> bool:
    """Whether these letters are one cue. Other runs of letters are compounds, as `AB` is."""
    return name.isalpha() and len(name) >= 3 and any(letter.islower() for letter in name)


def looks_like_a_word(letters: str) -> bool:
    """As TONE and go do. Compounds are short, or in alphabetical order, or keep to A-F and W-Z."""
    is_spelled = re.search("[AEIOU]", letters) and re.search("[G-V]", letters)
    is_shuffled = len(letters) > 3 and list(letters) != sorted(letters)
    return bool(is_spelled and is_shuffled) or letters in _SHORT_WORDS | _TWO_LETTER_WORDS


def is_letter(name: str) -> bool:
    return len(name) == 1 and name.isascii() and name.isalpha()


def is_reserved(word: str) -> bool:
    """Whether a cue of this name needs parentheses."""
    return word.casefold() in _NOT_CUES


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """The distinct names, alphabetically."""
    return tuple(sorted(set(names), key=str.casefold))


def written(name: str) -> str:
    """A cue as the notation has it."""
    return name if is_letter(name) or (is_word(name) and not is_reserved(name)) else f"({name})"


def compound(names: Sequence[str]) -> str:
    """Cues that come together: `AB`, or `light & tone`."""
    letters = "".join(names)
    return letters if all(map(is_letter, names)) and letters != "CS" else " & ".join(names)
