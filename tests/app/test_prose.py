from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dopascope_app import prose


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes)

    def handle_data(self, data):
        self.text += data


def test_markdown_maths_and_line_breaks():
    page = Parsed(prose.render("**Why** $A^n$?\nSo:\n\n- one\n\n$$\\frac{1}{1-\\gamma}$$"))
    assert {"strong", "msup", "br", "li", "mfrac"} <= set(page.tags)
    assert "γ" in page.text
    assert page.attributes["display"] == "block"


@pytest.mark.parametrize(
    "text",
    [
        "It pays $5 or $10.",
        "2*3*4 and w* or v*",
        "a < b & c > d",
        "<b>x</b>",
        "learning_rate_2 {x}",
    ],
)
def test_plain_text_is_shown_as_typed(text):
    page = Parsed(prose.render(text))
    assert (page.tags, page.text) == (["p"], text)


def test_numbers_are_quoted_in_text_and_in_maths():
    text = r"{{ response: A+ *B* }} and $\gamma^{{discount}} x^{{n}}$, not {{other}}"
    read = prose.read(text, {"response: A+ *B*": "<0.5", "discount": "0.9"})
    assert read.quoted == ["response: A+ *B*", "discount", "other"]
    assert Parsed(read.html).text == "<0.5 and γ0.9xn, not {{other}}"


@pytest.mark.parametrize("latex", [r"\frac{1}{", r"\gama", r"\def\a{\a\a}\a", "x" * 1001, "x^1^2"])
def test_a_formula_that_cannot_be_set_stays_as_typed(latex):
    read = prose.read(f"${latex}$")
    assert (read.unreadable, Parsed(read.html).text) == ([latex], f"${latex}$")


PIECES = [
    *("<script>", "<img src=x>", "![a](b.png)", "[a](javascript:b)", "&lt;i&gt;", "$", "$$", "\n"),
    *(r"\text{<img src=x>}", r"\href{b.html}{a}", r"\style{color:red}{a}", r"\class{a}{b}", '"'),
    *("{{", "}}", "{{<img>}}", r"\text{&lt;img&gt;}", "x", "*"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_text_never_becomes_a_script_an_image_or_a_style(text):
    for html in (prose.render(text), prose.render(f"${text}$")):
        page = Parsed(html)
        assert not {"script", "img", "i"} & set(page.tags)
        assert not {"src", "style", "class"} & page.attributes.keys()
        assert page.attributes.get("href", "b.png") == "b.png"
