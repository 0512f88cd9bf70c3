"""A design read back in plain words, so that its writer sees what will run."""

from collections.abc import Sequence

from dopascope.design.seconds import Seconds, decimal
from dopascope.design.structure import Background, Block, Group, Phase
from dopascope.design.trial import CueMarks, Laser, Outcome


def in_words(group: Group) -> str:
    """One sentence for each phase.

    >>> from dopascope.design import parse
    >>> in_words(parse("20 tone+ | tone light?").groups[0])
    '20 trials of tone, rewarded. Then 1 probe of light and tone together.'
    """
    return ". Then ".join(map(_phase, group.phases)) + "."


def _phase(phase: Phase) -> str:
    if not phase.blocks:
        return "0 trials"
    text = "; ".join(map(_block, phase.blocks))
    if len(phase.blocks) > 1:
        text += "; shuffled" if phase.shuffled else "; interleaved"
    if phase.gap:
        text += f"; {_seconds(phase.gap)} between trials"
    if phase.every:
        text += f"; one starts every {_seconds(phase.every)}"
    if phase.background:
        text += f"; {_background(phase.background)}"
    return text


def _block(block: Block) -> str:
    repeats, trial = block
    count = f"{repeats:,} {'probe' if trial.probe else 'trial'}{'s' * (repeats > 1)}"
    cues = " then ".join(
        _together([_cue(trial.marks_of(cue)) for cue in stage]) for stage in trial.stages
    )
    text = f"{count} of {cues}" if cues else f"{count} with no cue"
    if trial.probe and trial.outcomes == (Outcome(),):
        return text
    return f"{text}, {' and '.join(map(_outcome, trial.outcomes))}"


def _together(cues: Sequence[str]) -> str:
    first, *others = cues
    return f"{', '.join([first, *others[:-1]])} and {others[-1]} together" if others else first


def _cue(marks: CueMarks) -> str:
    notes = [
        "" if marks.onset is None else f"at {decimal(marks.onset)} s",
        f"for {decimal(marks.duration)} s" if marks.duration else "",
        _laser(marks.laser) if marks.laser else "",
    ]
    return f"{marks.cue} ({', '.join(filter(None, notes))})" if any(notes) else marks.cue


def _outcome(outcome: Outcome) -> str:
    amount = outcome.amount
    if amount is None:
        text = "unrewarded"
    elif amount < 0:
        text = f"punished with {decimal(-amount)}"
    else:
        text = "rewarded" if amount == 1 else f"rewarded with {decimal(amount)}"
    if outcome.time:
        text += f" at {_seconds(outcome.time)}"
    if outcome.probability != 1:
        text += f" on {100 * outcome.probability:.10g}% of them"
    return f"{text} ({_laser(outcome.laser)})" if outcome.laser else text


def _laser(laser: Laser) -> str:
    if laser.clamps:
        return f"a laser holds dopamine at {decimal(laser.level).replace('-', '−')}"
    verb = "lowers" if laser.level < 0 else "raises"
    return f"a laser {verb} dopamine by {decimal(abs(laser.level))}"


def _seconds(time: Seconds) -> str:
    if time.fixed is not None:
        return f"{decimal(time.fixed)} s"
    span = f"{time.shortest:.10g} to {time.longest:.10g} s"
    if time.shape == "uniform":
        return f"{span} (uniform)"
    notes = ["exponential" if time.shape == "exp" else f"normal, SD {decimal(time.sd)} s"]
    if time.capped:
        notes.append(f"{span}, longer waits cut short")
    elif time.longest < float("inf"):
        notes.append(span)
    elif time.shortest:
        notes.append(f"at least {time.shortest:.10g} s")
    return f"{float(f'{time.mean:.3g}'):g} s on average ({', '.join(notes)})"


def _background(background: Background) -> str:
    amount = background.amount
    kind = "punishment" if amount < 0 else "reward"
    size = "" if amount == 1 else f" of {decimal(abs(amount))}"
    text = f"a free {kind}{size} every {_seconds(background.interval)}"
    if background.before or background.after:
        before, after = decimal(background.before), decimal(background.after)
        text += f", but none from {before} s before a cue to {after} s after it"
    return text
