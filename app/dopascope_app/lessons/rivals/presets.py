"""The experiments that the debate turns on. Each answer is read from the run."""

import re
from functools import partial

from dopascope import rivals
from dopascope.rivals.findings import FINDINGS, Finding
from dopascope_app.figures.blocks import in_a_sentence
from dopascope_app.lesson import Preset
from dopascope_app.lessons.rivals.finding import criteria, numbers
from dopascope_app.lessons.rivals.view import amount

_BY_NAME = {finding.name: finding for finding in FINDINGS}
_FREE = rivals.Parameters.model_fields.keys() - {"design"}
# The number of trials at the start of a block.
_COUNT = r"(?:(?<=^)|(?<=!)|(?<=[:/|] ))\d+"
_VERBS = {"yes": "shows it", "some": "shows it in some animals", "no": "misses it"}


def _free_rewards(run: rivals.Run) -> str:
    if run.divergence:
        return "Learning diverges, so this run tests nothing."
    paired, degraded = (each.late.mean for each in run.responses if each.is_cue)
    changes = "; ".join(
        f"from {amount(run, before)} to {amount(run, after)} under {theory.title}"
        for theory, before, after in zip(run.theories, paired, degraded, strict=True)
    )
    return f"Free rewards take the cue's dopamine {changes}."


def _question(finding: Finding, question: str, run: rivals.Run) -> str:
    return question if finding in run.verdicts else ""


def _answer(finding: Finding, run: rivals.Run) -> str:
    verdicts = " ".join(
        f"{theory.title} {_VERBS[verdict.outcome]} ({numbers(verdict)})."
        for theory, verdict in zip(run.theories, run.verdicts[finding], strict=True)
    )
    return f"In animals, {in_a_sentence(finding.claim)}. {verdicts}"


def _preset(
    name: str,
    question: str,
    about: str,
    theory: str = "compound",
    rival: str = "anccr",
    *,
    panel: str = "finding",
    extra: bool = True,
    share: float = 1,
    **values: object,
) -> Preset[rivals.Run]:
    """With a `share` of the finding's trials, where all of them would keep a slider waiting."""
    finding = _BY_NAME[name]
    design = re.sub(_COUNT, lambda count: str(round(share * int(count[0]))), finding.design)
    shorter = " The scoreboard runs it for longer." * (share < 1)
    values = {"design": design, "theory": theory, "rival": rival, "animals": 3, **values}
    return Preset(
        name,
        partial(_question, finding, question),
        partial(_answer, finding),
        {"plot": "heatmap", **values},
        f"{about} ({finding.source}). Our criterion: {criteria(finding)}.{shorter}",
        panel,
        control=f"{theory}_discount_time",
        free=rivals.Parameters.model_fields.keys(),
        extra=extra,
    )


_MICE = "A sensor showed dopamine in the accumbens of mice"

PRESETS: tuple[Preset[rivals.Run], ...] = (
    Preset(
        "Free rewards",
        "A cue is always rewarded. Does it matter if free rewards come between the trials?",
        _free_rewards,
        about="A rule that sees only trials finds no difference. For TD the chamber gains value, "
        "so the cue adds less. ANCCR looks back from each reward, and seldom finds the cue.",
        panel="training",
        control="context_discount_time",
        free=_FREE,
    ),
    _preset(
        "Growth",
        "Rewards come at random, with no cue. Does the response to them grow or shrink?",
        f"{_MICE} that were new to the task",
        "context",
        panel="training",
        extra=False,
        animals=6,
    ),
    _preset(
        "Hidden state",
        "The reward's delay varies. Is a late reward less of a surprise, or more?",
        "Dopamine neurons were recorded in mice, with a cue that paid always, or nine times in ten",
        "belief",
        extra=False,
        share=0.36,
        animals=2,
    ),
    _preset(
        "Contingency",
        "Extra rewards come, with or without a cue of their own. Which weaken the first cue?",
        "Calcium was recorded in the dopamine axons of mice",
        "context",
        panel="training",
        extra=False,
        share=0.25,
        animals=2,
    ),
    _preset(
        "Spacing",
        "One group waits ten times as long between trials. Does it need as many of them?",
        "Licking and dopamine release were measured in mice",
        rival="anccr-2026",
        panel="training",
        extra=False,
        share=0.5,
    ),
    _preset(
        "Omission",
        "One reward in ten fails to come. What does dopamine do when it is due?",
        "Dopamine neurons were recorded in monkeys",
        panel="recording",
        trials=3,
    ),
    _preset(
        "Interval",
        "Rewards come at random. Is the response larger after a short wait or a long one?",
        _MICE,
        "context",
        animals=6,
    ),
    _preset(
        "Longer delay",
        "The delay from cue to reward is tripled. What becomes of the cue's response?",
        _MICE,
        panel="training",
        theory="context",
        share=0.5,
        animals=2,
    ),
    _preset(
        "Extinction",
        "The rewards stop, and so does behaviour. Does the cue still release dopamine?",
        _MICE,
        panel="training",
        theory="context",
        share=0.5,
        animals=2,
    ),
    _preset(
        "Background rewards",
        "Which weakens a cue's response faster: taking its rewards away, or adding free ones?",
        f"ANCCR has the slow baseline that its authors use here. {_MICE}",
        panel="training",
        theory="context",
        share=0.35,
        animals=2,
        anccr_baseline_ratio=0.01,
    ),
    _preset(
        "Trial-less",
        "A cue comes again while its first reward is still awaited. Burst or dip?",
        _MICE,
    ),
    _preset(
        "Travelling bump",
        "As the cue is learned, does a bump of dopamine travel back to it from the reward?",
        "Dopamine activity and release were recorded in mice. Jeong et al. saw no such bump",
        panel="surface",
    ),
    _preset(
        "Ramp",
        "Eight landmarks lead to a reward. Does dopamine rise along the way?",
        "Dopamine signals were recorded while mice ran along a virtual track",
        share=0.25,
        animals=2,
    ),
    _preset(
        "Teleport",
        "Now and then the animal skips a landmark. What happens where it lands?",
        "Dopamine signals were recorded while mice were moved along a virtual track",
        share=0.25,
        animals=2,
    ),
    _preset(
        "Unblocking",
        "X joins a cue that already predicts reward, and a laser adds dopamine. Does X learn?",
        "Rats came to approach the added cue",
        share=0.75,
    ),
    _preset(
        "Reward inhibited",
        "The reward still comes, but a laser lowers dopamine then. What becomes of the cue?",
        "Rats responded less after brief inhibition of dopamine neurons",
        panel="training",
        share=0.5,
    ),
    _preset(
        "Cue inhibited",
        "X comes before a trained cue, whose burst a laser silences. Does X learn?",
        "Rats showed less second-order conditioning",
        share=0.5,
    ),
)


def preset_of(finding: Finding) -> Preset[rivals.Run]:
    """Its own, or else that of a finding with the same design."""
    alike = [each for each in PRESETS[1:] if _BY_NAME[each.name].design == finding.design]
    return next((each for each in alike if each.name == finding.name), alike[0])
