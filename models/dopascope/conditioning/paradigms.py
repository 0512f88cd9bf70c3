"""What animals do: the classic experiments, and further ones that part the newer theories."""

from dopascope.conditioning.paradigm import Paradigm

# Without traces, TD needs more trials than these designs have to carry the reward back to a cue.
_USUAL = {"learning_rate": 0.2, "trace_decay": 0.9}
_FIGURE_9_1 = {**_USUAL, "learning_rate": 0.05}


CLASSIC = (
    Paradigm(
        "Acquisition",
        "A rewarded cue comes to draw a response, which levels off.",
        {"Rewarded": "100A+ | A?", "Control": "100A- | A?"},
        cue="A",
        ranking=(("Rewarded", "Control"),),
    ),
    Paradigm(
        "Extinction",
        "The response fades once the reward stops coming.",
        {"Extinction": "100A+ | 100A- | A?", "Rest": "100A+ | | A?"},
        cue="A",
        ranking=(("Rest", "Extinction"),),
        settings=_FIGURE_9_1,
    ),
    Paradigm(
        "Partial reinforcement",
        "A cue that pays half the time draws a weaker response than one that always pays.",
        {"All or none": "100A+ | A? | 100A-", "Half the time": "200A+~0.5 | A?"},
        cue="A",
        ranking=(("All or none", "Half the time"), ("Half the time", None)),
        settings=_FIGURE_9_1,
    ),
    Paradigm(
        "Overshadowing",
        "A cue gains less beside a stronger cue than it does alone.",
        {"Compound": "30AB+ | A?/B?", "Alone": "30B+ | B?"},
        cue="B",
        ranking=(("Alone", "Compound"),),
        settings={"salience": "A:1.5,B:0.5", **_USUAL},
    ),
    Paradigm(
        "Blocking",
        "A new cue gains little beside one that already predicts the reward.",
        {"Blocking": "10A+ | 10AB+ | B?", "Control": "10C+ | 10AB+ | B?"},
        cue="B",
        ranking=(("Control", "Blocking"),),
        settings=_USUAL,
    ),
    Paradigm(
        "Unblocking",
        "A cue that would be blocked is learned after all if the reward grows as it joins.",
        {
            "More reward": "20A+ | 20AB+2 | B?",
            "Same reward": "20A+ | 20AB+ | B?",
            "Control": "20C+ | 20AB+ | B?",
        },
        cue="B",
        ranking=(("More reward", "Same reward"), ("Control", "Same reward")),
        settings=_USUAL,
    ),
    Paradigm(
        "Inhibition",
        "A cue that marks the absence of an expected reward comes to suppress responding.",
        {"Inhibition": "40A+/40AB- | A?/AB?/B?", "Control": "40A+/40B- | A?/AB?/B?"},
        cue="B",
        ranking=((None, "Inhibition"), ("Control", "Inhibition")),
        settings=_USUAL,
    ),
    Paradigm(
        "Overexpectation",
        "Two trained cues both lose strength when together they bring only the usual reward.",
        {"Together": "20A+/20B+ | 20AB+ | A?", "Control": "20A+/20B+ | 10A+/10B+ | A?"},
        cue="A",
        ranking=(("Control", "Together"),),
        settings=_USUAL,
    ),
    Paradigm(
        "Second order",
        "A cue that comes before a trained cue draws a response, though it never pays.",
        {
            "In sequence": "100A+ | 20B>A- | B? | 80B>A-",
            "Together": "100A+ | 20AB- | B? | 80AB-",
        },
        cue="B",
        ranking=(("In sequence", None), ("In sequence", "Together")),
        settings={"model": "td", "compare": "shared", "learning_rate": 0.3},
    ),
    Paradigm(
        "Backward blocking",
        "A cue loses strength in its absence when its partner proves enough alone.",
        {"Backward": "10AB+ | 10A+ | B?", "Control": "10AB+ | 10C+ | B?"},
        cue="B",
        ranking=(("Control", "Backward"),),
        settings={"model": "kalman", "compare": "shared", **_USUAL},
    ),
    Paradigm(
        "Latent inhibition",
        "A cue that was first met without consequence is learned more slowly.",
        {"Pre-exposed": "20A- | 5A+ | A?", "Control": "20C- | 5A+ | A?"},
        cue="A",
        ranking=(("Control", "Pre-exposed"),),
        settings={"model": "kalman", "compare": "shared", **_USUAL},
    ),
)


FURTHER = (
    Paradigm(
        "Negative patterning",
        "Two cues that pay alone, but not together, each draw more than their compound.",
        {"Patterning": "40A+/40B+/80AB- | A?/B?/AB?"},
        ranking=(("A", "AB"), ("B", "AB")),
        settings={"model": "configural", "compare": "shared", **_USUAL},
    ),
    Paradigm(
        "External inhibition",
        "A new cue weakens the response to a trained one.",
        {"Trained": "20A+ | A?/AB?"},
        ranking=(("A", "AB"),),
        settings={"model": "configural", "compare": "shared", **_USUAL},
    ),
    Paradigm(
        "Sensory preconditioning",
        "A cue draws a response once its earlier partner has been rewarded.",
        {
            "Paired": "10AB- | 10A+ | B?",
            "Unpaired": "10A-/10B- | 10A+ | B?",
            "Other": "10AB- | 10C+ | B?",
        },
        cue="B",
        ranking=(("Paired", "Unpaired"), ("Paired", "Other")),
        settings={"model": "chain", "compare": "kalman", **_USUAL},
    ),
    Paradigm(
        "Renewal",
        "An extinguished response returns in the context where it was trained.",
        {"ABA": "20AX+/20Y- | 20AY-/20X- | AX?", "ABB": "20AY+/20X- | 20AX-/20Y- | AX?"},
        cue="AX",
        ranking=(("ABA", "ABB"),),
        settings={"model": "latent-cause", "compare": "shared", **_USUAL},
    ),
    Paradigm(
        "Negative transfer",
        "A cue that has predicted a small reward is slow to predict a large one.",
        {"Novel": "60C+0.3 | 4A+ | A?", "Same": "60A+0.3 | 4A+ | A?"},
        cue="A",
        ranking=(("Novel", "Same"),),
        settings={"model": "pearce-hall", "compare": "shared", **_USUAL},
    ),
    Paradigm(
        "Learned predictiveness",
        "A cue that was once informative is learned faster than one that was not.",
        {"Trained": "20AX+/20BY-/20AY+/20BX- | 10BX+ | B?/X?"},
        ranking=(("B", "X"),),
        settings={"model": "mackintosh", "compare": "shared", **_USUAL},
    ),
    Paradigm(
        "Relative validity",
        "A cue that pays half the time gains more when its partners are uninformative.",
        {"Uncorrelated": "!10AX+/10AX-/10BX+/10BX- | X?", "Correlated": "!20AX+/20BX- | X?"},
        cue="X",
        ranking=(("Uncorrelated", "Correlated"),),
        settings={"model": "pearce-hall", "compare": "shared", **_USUAL},
    ),
    Paradigm(
        "Superconditioning",
        "A new cue gains more beside an inhibitor than beside a neutral cue.",
        {"Inhibitor": "40A+/40AX- | 10BX+ | B?", "Control": "40A+/40AY- | 10BX+ | B?"},
        cue="B",
        ranking=(("Inhibitor", "Control"),),
        settings=_USUAL,
    ),
)

PARADIGMS = CLASSIC + FURTHER
