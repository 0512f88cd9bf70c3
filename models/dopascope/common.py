"""Parameters that several lessons share. Each lesson supplies only its default."""

from collections.abc import Mapping

from dopascope.parameters import parameter
from dopascope.readout import Readout, RecordingKind


def learning_rate(default: float, slider_top: float = 1.0, most: float = 10) -> float:
    return parameter(
        default,
        "Learning rate",
        symbol="ε",
        about="The share of each error that is learned.",
        bounds=(0, most),
        slider=(0, slider_top, 0.01 if slider_top >= 1 else 0.001),
    )


def discount(default: float, slider_bottom: float = 0.8) -> float:
    return parameter(
        default,
        "Discount",
        symbol="γ",
        about="What a reward is worth one step earlier.",
        bounds=(0, 1),
        slider=(slider_bottom, 1, 0.001 if slider_bottom >= 0.8 else 0.01),
    )


def trace_decay(default: float) -> float:
    return parameter(
        default,
        "Trace decay",
        symbol="λ",
        about="How far back an error reaches: 0 is one step, 1 the whole trial.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )


def seed() -> int:
    return parameter(
        0,
        "Seed",
        about="The same seed gives the same random draws.",
        bounds=(0, 2**32 - 1),
        slider=(0, 100, 1),
    )


def baseline() -> float:
    return parameter(
        Readout.baseline,
        "Baseline",
        unit="Hz",
        about="The firing rate when there is no error.",
        bounds=(0, 100),
        slider=(0, 20, 0.5),
    )


def gain(default: float = Readout.gain) -> float:
    return parameter(
        default,
        "Gain",
        unit="spikes",
        about="The extra spikes that an error of 1 causes.",
        bounds=(0, 100),
        slider=(0, 10, 0.1),
    )


def negative_scale(default: float = Readout.negative_scale) -> float:
    return parameter(
        default,
        "Dip scaling",
        symbol="d",
        about="How strongly a negative error shows, against a positive one. Learning ignores it.",
        bounds=(0, 10),
        slider=(0, 1, 0.01),
    )


def kernel_time(default: float = Readout.kernel_time) -> float:
    return parameter(
        default,
        "Response time",
        unit="s",
        about="The time constant with which the response to an error fades.",
        bounds=(0, 100),
        slider=(0, 1, 0.01),
    )


def time_step(default: float) -> float:
    return parameter(
        default,
        "Time step",
        symbol="Δt",
        unit="s",
        about="The time from one step to the next.",
        bounds=(1e-4, 1e3),
        slider=(0.05, 1, 0.05),
    )


def microstimulus_width(
    default: float, applies_when: Mapping[str, tuple[str, ...]] | None = None
) -> float:
    return parameter(
        default,
        "Microstimulus width",
        symbol="σ",
        about="How broadly a feature is tuned to the height of the fading memory.",
        bounds=(1e-4, 100),
        slider=(0.01, 0.3, 0.01),
        applies_when=applies_when,
    )


def recording(default: RecordingKind) -> RecordingKind:
    return parameter(
        default,
        "Recording",
        about="An electrode on one neuron, or a slow sensor of released dopamine.",
        options={"spikes": "Spikes", "photometry": "Photometry"},
    )


def sensor_time() -> float:
    return parameter(
        0.4,
        "Sensor time",
        unit="s",
        about="The time constant with which the sensor’s glow fades, after the neuron’s response.",
        bounds=(0, 100),
        slider=(0, 2, 0.05),
        applies_when={"recording": ("photometry",)},
    )


def averaged_trials(default: int) -> int:
    return parameter(
        default,
        "Trials averaged",
        about="Each trial type’s response is the mean over this many of its last trials.",
        bounds=(1, 10**6),
        slider=(1, 300, 1),
    )


def runs(default: int, label: str = "Animals", slider_top: int = 1000) -> int:
    return parameter(
        default,
        label,
        about="How many learn independently, each with its own luck.",
        bounds=(1, 10**6),
        slider=(1, slider_top, 1),
    )
