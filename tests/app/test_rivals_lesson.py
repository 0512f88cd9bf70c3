"""What is particular to the `rivals` page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dopascope import rivals
from dopascope.rivals.findings import FINDINGS
from dopascope_app import live as frame
from dopascope_app import query
from dopascope_app.lessons.rivals import LESSON, scoreboard
from dopascope_app.lessons.rivals.finding import numbers
from tests.support.live import decode


def run_of(values):
    return rivals.simulate(query.read(LESSON, values).params)


@pytest.mark.parametrize("preset", LESSON.presets[1:], ids=lambda preset: preset.key)
def test_a_preset_never_contradicts_the_scoreboard(preset):
    run = run_of({"preset": preset.key})
    finding = next(each for each in FINDINGS if each.name == preset.name)
    for theory, verdict in zip(run.theories, run.verdicts[finding], strict=True):
        cell = rivals.scoreboard()[finding.name][theory.key]
        assert {verdict.outcome, cell.verdict.outcome} != {"yes", "no"}
        assert None not in verdict.means


def test_each_number_of_the_scoreboard_opens_its_run():
    board, _, flips, _ = scoreboard.draw(None, None).blocks
    titles = {theory.title: key for key, theory in rivals.Parameters.offered().items()}
    cells = [
        (finding.name, title, entry)
        for finding, row in zip(FINDINGS, board.rows, strict=True)
        for title, entry in zip(board.header[1:-1], row[1:-1], strict=True)
    ]
    cells += [(name, title, entry) for name, title, _, entry in flips.rows]
    for _, _, entry in cells:
        query.read(LESSON, query.split(entry.query))
    for name, title, entry in cells[::11]:
        run = run_of(query.split(entry.query))
        judged = next(each for finding, each in run.verdicts.items() if finding.name == name)
        keys = [theory.key for theory in run.theories]
        assert numbers(judged[keys.index(titles[title])]) in entry.text


def test_a_duration_that_no_theory_sees_is_named_and_the_responses_are_still_ranked(live):
    shown = live(f"rivals?{query.write({'design': '60A[for 2]+'})}")
    assert "end is not seen by any theory here" in shown["warning"]
    assert shown["panels"]["disagreement"]["blocks"]


def test_the_lecture_is_short():
    assert sum(not preset.extra for preset in LESSON.presets) == 5


def test_every_trial_type_is_on_some_page(live):
    design = "/".join(f"2{cue}+" for cue in "ABCDEF")
    panel = live(f"rivals?focus=recording&types=2&{query.write({'design': design})}")["panels"]
    assert panel["recording"]["choices"]["types"] == ["1 to 4 of 6", "5 to 6 of 6"]
    assert "<b>F+</b>" in str(panel["recording"]["figure"]["layout"]["annotations"])


@pytest.mark.parametrize(
    "values",
    [
        {"design": "900000A+"},
        {"design": "9A+, background every 0.00001"},
        {"design": "9A+@9000"},
        {"design": "900A+, gap 9000"},
        {"design": "2000A+", "theory": "microstimuli", "animals": 500},
        {"design": "2000A+", "context_trace_time": 1, "context_line_time": 5000},
    ],
)
def test_too_much_work_is_refused(client, values):
    response = client.get(f"/api/rivals?{query.write(values)}")
    assert response.status_code == 400
    assert "limit" in response.json["error"]


ODD_DESIGNS = [
    "-",
    "+?",
    "A-",
    "3A+0",
    "A+~0.001",
    "| A? | 9A+-2 | A?",
    "<b>x</b>: 5B>A+ | A? / (CS1)? ; 4AX+~0.5[laser =1] | | 3-",
    "9A+@0 / 9B@2+@1, gap 0",
    "30A[for 50]+@(exp 9) +-1~0.5@1, every 0.1, background every 2",
    "2A+, background every 9999",
    "90A+1000000 / 9A+0.000001",
    "/".join(f"{cue}+" for cue in "ABCDEFGHIJKLMNOP"),
]
theories = st.sampled_from(list(rivals.Parameters.offered()))


@settings(max_examples=120, deadline=None)
@given(
    st.fixed_dictionaries(
        {
            "design": st.sampled_from(ODD_DESIGNS),
            "theory": theories,
            "rival": theories,
            "third": theories | st.just("none"),
            "animals": st.integers(1, 2),
            "time_step": st.sampled_from([0.2, 5]),
            "compound_learning_rate": st.sampled_from([0, 10]),
            "recording": st.sampled_from(["spikes", "photometry"]),
            "plot": st.sampled_from(["surface", "heatmap"]),
            "focus": st.sampled_from(["", "inside", "disagreement"]),
            **dict.fromkeys(["cue", "types", "trials", "shown"], st.integers(1, 4)),
        }
    )
)
def test_every_panel_copes_with_every_design(values):
    request, clicked = frame.read(LESSON, query.as_texts(values))
    panels = decode(frame.render(LESSON, request, clicked))["panels"].values()
    assert all(panel["caption"] and "nan" not in panel["caption"] for panel in panels)
    drawn = str([panel["figure"] for panel in panels])
    assert "<b>x</b>" not in drawn


def test_a_gigabyte_of_microstimuli_is_refused(client):
    asked = "theory=microstimuli&design=A%2B|200B%2B&animals=1&time_step=0.01"
    answer = client.get(f"/api/rivals?{asked}&microstimuli_count=200&microstimuli_memory_time=1000")
    assert answer.status_code == 400
    assert "steps of memory" in answer.text


def test_an_own_design_opens_on_its_results_and_calls_a_mean_a_mean(client):
    shown = decode(client.get("/live/rivals?design=30A%2B|30B%2B&focus=finding").data)["panels"]
    assert list(shown) == ["training"]
    assert shown["training"]["caption"].startswith("Dopamine at A in phase 1 averages ")


def test_a_links_mistaken_design_is_quoted_without_a_stray_caret():
    (notice,) = query.read_with_repairs(LESSON, {"design": "5A+, 5B+"}, drop=True).notices
    assert notice.endswith("5A+, 5B+")
