"""A cursor in a design's text. Spaces between marks never matter to it."""

import re

from dopascope.design.errors import DesignError

MAX_NUMBER = 1_000_000
NUMBER = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)"
MINUS = "[-−–—‐‑]"
LETTER = r"[^\W\d_]"
_SPACES = re.compile(r"[^\S\n]*")


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        # Where the last thing taken ends.
        self.end = 0

    @property
    def start(self) -> int:
        """Where the next thing starts."""
        spaces = _SPACES.match(self.text, self.end)
        return spaces.end() if spaces else self.end

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.start)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.end = found.end()
        return found

    def word(self, pattern: str) -> bool:
        """Takes a keyword, in any case."""
        return bool(self.take(rf"(?i:{pattern})(?!{LETTER})"))

    def expect(self, pattern: str, advice: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise self.mistake(advice)

    def number(self, what: str, example: str, most: int = MAX_NUMBER) -> float:
        found = self.expect(NUMBER, f"write {what}, as in {example}.")
        if float(found[0]) > most:
            raise self.mistake(f"write {what} from 0 to {most:,}, as in {example}.", found.start())
        return float(found[0])

    def mistake(self, advice: str, position: int | None = None) -> DesignError:
        return DesignError(self.text, self.start if position is None else position, advice)
