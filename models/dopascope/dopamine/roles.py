"""Find the trials that play each part of an experiment, in whatever design was typed.

A part goes by what the animal met, never by a cue's name or by the order of writing.
"""

from collections.abc import Callable, Iterable, Sequence

from dopascope.dopamine.animal import Response

Responses = Sequence[Response]


class MissingTrialsError(LookupError):
    """The run lacks trials that an experiment needs. The message says which."""


def _standing(response: Response) -> tuple[int, int, float, float, str]:
    """The latest phase leads, then the commonest type, then the surest and largest reward."""
    trial = response.trial
    count = len(response.trials)
    return response.phase, count, trial.reward_chance, trial.expected_reward, str(trial)


def foremost(candidates: Iterable[Response], needs: str) -> Response:
    if not (found := list(candidates)):
        raise MissingTrialsError(needs)
    return max(found, key=_standing)


def _is_paired(response: Response) -> bool:
    return bool(response.trial.cues) and response.trial.expected_reward > 0


def _mistiming(response: Response) -> int:
    return response.timing.reward_step - response.timing.due_step


def _trainings(responses: Responses) -> list[Response]:
    found = [e for e in responses if _is_paired(e) and not e.trial.probe and not _mistiming(e)]
    if not found:
        raise MissingTrialsError("a cue trained with reward, as in 100A+")
    return found


def trained(responses: Responses) -> Response:
    return max(_trainings(responses), key=_standing)


def acquisition(responses: Responses) -> Response:
    """The first phase of training with the trained type."""
    trial = trained(responses).trial
    return min((each for each in responses if each.trial == trial), key=lambda each: each.phase)


def unpredicted(responses: Responses) -> Response:
    free = (each for each in responses if not each.trial.cues and each.trial.expected_reward > 0)
    return foremost(free, "a reward with no cue, as in +?")


def _tested(
    responses: Responses, needs: str, *tests: Callable[[Response], bool]
) -> tuple[Response, ...]:
    """A trained type, and for each test a response to the same cues, then or later."""
    for training in sorted(_trainings(responses), key=_standing, reverse=True):
        same = [
            each
            for each in responses
            if each.trial.stages == training.trial.stages and each.phase >= training.phase
        ]
        if all(any(map(test, same)) for test in tests):
            return training, *(foremost(filter(test, same), needs) for test in tests)
    raise MissingTrialsError(needs.format(trained(responses).trial.label))


def omission(responses: Responses) -> tuple[Response, ...]:
    """The trained type, and the same cues without their reward."""
    needs = "the trained cue without its reward, as in {}?"
    return _tested(responses, needs, lambda each: not each.trial.reward_chance)


def timings(responses: Responses) -> tuple[Response, ...]:
    """The reward on time, early and late."""
    return _tested(
        responses,
        "rewards earlier and later than in training, as in {0}+@1.5? / {0}+@2.5?",
        lambda each: _is_paired(each) and _mistiming(each) < 0,
        lambda each: _is_paired(each) and _mistiming(each) > 0,
    )


def _probe(responses: Responses, needs: str, fits: Callable[[str, Responses], bool]) -> Response:
    """The probe of a lone cue that `fits` its part, given the training up to then."""

    def history(probe: Response) -> Responses:
        return [each for each in responses if not each.trial.probe and each.phase <= probe.phase]

    probes = (each for each in responses if each.trial.probe and len(each.trial.cues) == 1)
    return foremost((each for each in probes if fits(each.trial.cues[0], history(each))), needs)


def _with(cue: str, history: Responses) -> list[Response]:
    return [each for each in history if cue in each.trial.cues]


def _is_added(cue: str, history: Responses) -> bool:
    met = _with(cue, history)
    return bool(met) and all(_is_paired(each) and len(each.trial.cues) > 1 for each in met)


def _joins_a_predictor(cue: str, history: Responses) -> bool:
    """Whether it first came beside a cue that had been rewarded without it."""
    return any(
        set(other.trial.cues) & set(each.trial.cues)
        for each in _with(cue, history)
        for other in history
        if _is_paired(other) and cue not in other.trial.cues and other.phase <= each.phase
    )


def _is_unrewarded(cue: str, history: Responses) -> bool:
    return not any(each.trial.expected_reward for each in _with(cue, history))


def blocking(responses: Responses) -> dict[str, Response]:
    needs = "probes of a blocked cue and a control, as in 100A+ | 100AX+ / 100BY+ | X? / Y?"
    parts: dict[str, Callable[[str, Responses], bool]] = {
        "blocked": lambda *cue: _is_added(*cue) and _joins_a_predictor(*cue),
        "control": lambda *cue: _is_added(*cue) and not _joins_a_predictor(*cue),
    }
    return {part: _probe(responses, needs, fits) for part, fits in parts.items()}


def inhibition(responses: Responses) -> dict[str, Response]:
    needs = "probes of a rewarded, an inhibiting and a neutral cue, as in A+ / AX- | A? / X? / Y?"
    parts: dict[str, Callable[[str, Responses], bool]] = {
        "rewarded": lambda *cue: any(map(_is_paired, _with(*cue))),
        "inhibitor": lambda *cue: _is_unrewarded(*cue) and _joins_a_predictor(*cue),
        "neutral": lambda *cue: _is_unrewarded(*cue) and not _joins_a_predictor(*cue),
    }
    return {part: _probe(responses, needs, fits) for part, fits in parts.items()}


def _series(responses: Responses, needs: str, key: Callable[[Response], float]) -> list[Response]:
    """The foremost of the responses at each value of `key`, in its order."""
    ranked = sorted(responses, key=_standing)
    levels = {key(each): each for each in ranked if each.trial.cues and not each.trial.probe}
    series = [levels[level] for level in sorted(levels)]
    if len({each.trial.stages for each in series}) < 3:
        raise MissingTrialsError(needs)
    return series


def by_probability(responses: Responses) -> list[Response]:
    needs = "cues with three or more reward probabilities, as in 200A+~0.25/200B+~0.5/200C+"
    return _series(responses, needs, lambda each: each.trial.reward_chance)


def by_amount(responses: Responses) -> list[Response]:
    needs = "cues with three or more reward sizes, as in 200A+1~0.5/200B+2~0.5/200C+4~0.5"
    paired = [each for each in responses if _is_paired(each)]
    return _series(paired, needs, lambda each: each.trial.amount or 0.0)


def by_delay(responses: Responses) -> list[Response]:
    needs = "cues with three or more reward delays, as in 100A+@1.5/100B+@2/100C+@3"
    paired = [each for each in responses if _is_paired(each)]
    return _series(paired, needs, lambda each: each.timing.reward_step - each.cue_step)


def lottery(responses: Responses) -> list[Response]:
    """The trial types of one phase that differ from the trained one only in their reward."""

    def setting(of: Response) -> tuple[object, ...]:
        return of.animal, of.phase, of.trial.stages, of.timing.reward_step, of.trial.probe

    last = trained(responses)
    found = [each for each in responses if setting(each) == setting(last)]
    if len(found) == 1 and last.trial.probability == 1:
        raise MissingTrialsError("one cue whose reward varies, as in !200A+1/200A+5")
    return found
