"""A question about a file, which an option answers."""

from collections.abc import Iterable, Mapping

from dopascope.parameters import ParameterError

# An option, its value, and what that means.
Answer = tuple[str, str, str]
_MOST_CANDIDATES = 30


class AmbiguityError(ParameterError):
    """The file can be read in several ways. Setting the option `key` settles which.

    `candidates` maps each value that the option could take to a label. It is empty when the
    answer is a number. `answers` adds what other options could settle it.
    """

    def __init__(
        self,
        key: str,
        question: str,
        candidates: Iterable[str] | Mapping[str, str] = (),
        others: Iterable[Answer] = (),
    ) -> None:
        labels = candidates if isinstance(candidates, Mapping) else {c: c for c in candidates}
        others = list(others)
        self.question = question
        self.candidates = dict(list(labels.items())[:_MOST_CANDIDATES])
        self.answers = [(key, *each) for each in self.candidates.items()] + others
        choices = [_offer(repr(v[:200]), v, label) for v, label in self.candidates.items()]
        if len(labels) > len(choices):
            choices.append(f"{len(labels) - len(choices):,} more")
        advice = f"Set {key} to one of: {', '.join(choices)}." if choices else f"Set {key}."
        if others:
            offers = (_offer(f"{k}={value[:200]!r}", value, label) for k, value, label in others)
            advice += f" Or set {', '.join(offers)}."
        super().__init__(key, f"{question} {advice}")
        self.args = (key, question, self.candidates, others)  # What pickling calls this class with.


def _offer(setting: str, value: str, label: str) -> str:
    more = label.removeprefix(f"{value}, ").removeprefix(f"{value}: ")
    return setting if label == value else f"{setting} ({more[:80]})"
