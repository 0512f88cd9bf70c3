"""The parameters of rules in which attention to a cue sets how fast it learns."""

from dopascope.parameters import parameter


def first_attention(default: float) -> float:
    return parameter(
        default,
        "First attention",
        symbol="α₀",
        about="The attention that a new cue draws.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )


def attention_rate() -> float:
    return parameter(
        0.2,
        "Attention rate",
        symbol="θ",
        about="How fast attention changes. At 0 it is fixed.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )
