"""What each chosen theory claims, and what it is told."""

from dopascope import rivals
from dopascope_app.figures.blocks import Table
from dopascope_app.lesson import Details, Drawing
from dopascope_app.lessons.equations import described
from dopascope_app.lessons.rivals.view import RivalsView

_SYMBOLS = r"""
<p>In the TD theories $r$ is the reward, $x$ the features and $w$ their weights, which learn by
$w \leftarrow w + \varepsilon\,\delta\,e$ along the trace $e$. In ANCCR, $P$ is how much more often
than chance an event comes before a target, and $F$ how much more often the target follows it. $C$
is their mix, $R$ the target's size, and $D$ how recently a cause $c$ of the event $j$ came. A
target $b$ is a reward, or any event that has released enough dopamine.</p>
"""

EQUATIONS = Details(
    "Equations", "".join(map(described, rivals.Parameters.offered().values())) + _SYMBOLS
)


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    rows = [[each.title, each.about.replace("$", ""), each.told] for each in run.theories]
    caption = "Each theory meets the very same events, in every animal."
    return Drawing(None, caption, [Table(["", "What it says", "What it is told"], rows)])
