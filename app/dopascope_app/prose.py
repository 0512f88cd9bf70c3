"""Text that anyone may have written, as HTML: simple Markdown, maths, and a run's numbers.

Raw HTML stays text and there are no images, so the result runs no script and makes no request.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

_QUOTE = re.compile(r"\{\{\s*([^{}\\\s][^{}\\\n]{0,200}?[^{}\\\s])\s*\}\}")
# While a formula is typeset, a character of this private range stands for each of its quotes.
_PRIVATE = 0xE000
_LONGEST_FORMULA = 1000
# A few macros that call one another would take for ever to expand.
_MACRO = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
_PRESENTATION = re.compile(
    r"accent(under)?|(column|row)(align|lines|spacing)|display(style)?|fence|form|linethickness"
    r"|[lr]space|mathvariant|(max|min)size|movablelimits|scriptlevel|stretchy|width"
)


@dataclass
class Prose:
    """`quoted` are the names between double braces, and `unreadable` the formulas left as typed."""

    numbers: Mapping[str, str]
    html: str = ""
    quoted: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)

    def quote(self, name: str, tag: str) -> str:
        self.quoted.append(name)
        number = self.numbers.get(name, "{{" + name + "}}")
        return f'<{tag} data-quote="{escape(name)}">{escape(number)}</{tag}>'


def read(text: str, numbers: Mapping[str, str] | None = None) -> Prose:
    prose = Prose(numbers or {})
    prose.html = _MARKDOWN.render(text, {"prose": prose}).strip()
    return prose


def render(text: str, numbers: Mapping[str, str] | None = None) -> str:
    """
    >>> render("**δ** is {{burst}} <b>", {"burst": "2"})
    '<p><strong>δ</strong> is <span data-quote="burst">2</span> &lt;b&gt;</p>'
    """
    return read(text, numbers).html


def _quote(state: StateInline, silent: bool) -> bool:
    if not (found := _QUOTE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("quote", "", 0).content = found[1]
    state.pos = found.end()
    return True


def _times(state: StateInline, silent: bool) -> bool:
    """In 2*3*4 the stars multiply."""
    around = state.src[max(state.pos - 1, 0) : state.pos + 2]
    if not (state.pos and re.fullmatch(r"[\w)]\*[\w(]", around)):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


def _write_quote(_: object, tokens: Sequence[Token], at: int, __: object, env: Any) -> str:
    return str(env["prose"].quote(tokens[at].content, "span"))


def _write_maths(_: object, tokens: Sequence[Token], at: int, __: object, env: Any) -> str:
    prose, latex = env["prose"], tokens[at].content.strip()
    names: dict[str, str] = {}

    def stand_in(found: re.Match[str]) -> str:
        names[mark := chr(_PRIVATE + len(names))] = found[1]
        return rf"{{\text{{{mark}}}}}"

    def write(node: Element) -> str:
        if node.text in names:
            return str(prose.quote(names[node.text], "mn"))
        kept = (f' {k}="{escape(v)}"' for k, v in node.items() if _PRESENTATION.fullmatch(k))
        inside = escape(unescape(node.text or "")) + "".join(map(write, node))
        return f"<{node.tag}{''.join(kept)}>{inside}</{node.tag}>"

    tree = _typeset(_QUOTE.sub(stand_in, latex), inline=tokens[at].type == "math_inline")
    if tree is not None:
        return write(tree)
    prose.unreadable.append(latex)
    return f"<code>${escape(latex)}$</code>"


def _typeset(latex: str, *, inline: bool) -> Element | None:
    if len(latex) > _LONGEST_FORMULA or _MACRO.search(latex):
        return None
    try:
        tree = convert_to_element(latex, display="inline" if inline else "block")
    except Exception:  # The converter's errors have no common base.
        return None
    # It passes a command that it does not know through as a name.
    return None if any(re.match(r"\\\w", node.text or "") for node in tree.iter()) else tree


def _markdown() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 8}).disable(["image", "code"])
    # As in Pandoc, "$5 or $10" is money.
    options = {"allow_space": False, "allow_digits": False, "allow_labels": False}
    parser.use(dollarmath_plugin, double_inline=True, **options)
    parser.inline.ruler.before("emphasis", "quote", _quote)
    parser.inline.ruler.before("emphasis", "times", _times)
    parser.add_render_rule("quote", _write_quote)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _write_maths)
    return parser


_MARKDOWN = _markdown()
