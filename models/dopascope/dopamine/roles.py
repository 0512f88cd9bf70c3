"""Find the trials that play each part of an experiment, in whatever design was typed."""

from collections.abc import Callable, Sequence

from dopascope.dopamine.animal import Response

Responses = Sequence[Response]


class MissingTrialsError(LookupError):
    """The run lacks trials that an experiment needs. The message says which."""


def _last(responses: Responses, needs: str, fits: Callable[[Response], object]) -> Response:
    for response in reversed(responses):
        if fits(response):
            return response
    raise MissingTrialsError(needs)


def _is_paired(response: Response) -> bool:
    return bool(response.trial.cues) and response.trial.expected_reward > 0


def _mistiming(response: Response) -> int:
    return response.timing.reward_step - response.timing.due_step


def trained(responses: Responses) -> Response:
    return _last(
        responses,
        "a cue trained with reward, as in 100A+",
        lambda each: _is_paired(each) and not each.trial.probe and not _mistiming(each),
    )


def unpredicted(responses: Responses) -> Response:
    return _last(
        responses,
        "a reward with no cue, as in +?",
        lambda each: not each.trial.cues and each.trial.expected_reward > 0,
    )


def omitted(responses: Responses) -> Response:
    trial = trained(responses).trial
    return _last(
        responses,
        f"the trained cue without its reward, as in {trial.label}?",
        lambda each: each.trial.cues == trial.cues and not each.trial.reward_chance,
    )


def early(responses: Responses) -> Response:
    return _last(
        responses,
        "a reward earlier than in training, as in A+@1.5?",
        lambda each: _is_paired(each) and _mistiming(each) < 0,
    )


def late(responses: Responses) -> Response:
    return _last(
        responses,
        "a reward later than in training, as in A+@2.5?",
        lambda each: _is_paired(each) and _mistiming(each) > 0,
    )


def probe(responses: Responses, cues: str) -> Response:
    return _last(
        responses, f"the probe {cues}?", lambda each: each.trial.probe and each.trial.label == cues
    )


def _series(responses: Responses, needs: str, key: Callable[[Response], float]) -> list[Response]:
    """The last of the responses at each value of `key`, in its order."""
    levels = {key(each): each for each in responses if each.trial.cues and not each.trial.probe}
    if len(levels) < 3:
        raise MissingTrialsError(needs)
    return [levels[level] for level in sorted(levels)]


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
