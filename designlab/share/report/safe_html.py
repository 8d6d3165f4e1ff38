"""A notebook's Markdown and HTML, made safe for a report: it has no script, and nothing to fetch."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

import css_inline
import nh3
from bs4 import BeautifulSoup
from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath, MathInlineParser

from designlab.views.sections import left_out, without_paths

_UNSUPPORTED = {
    "script": "a script",
    "iframe, object, embed": "an embedded page",
    "video, audio": "a recording",
    "canvas": "a drawing made by a script",
    "input, select, textarea": "a form",
}
"""What a report cannot hold, by its CSS selector."""
_MATHML = """math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover
    mtable mtr mtd mstyle mpadded mphantom menclose"""
_MATHML_ATTRIBUTES = "display displaystyle linethickness mathvariant stretchy fence accent minsize maxsize columnalign"
_STYLES = """background background-color color opacity border border-top border-right border-bottom border-left
    border-color border-radius border-collapse display width height min-width max-width margin padding font-family
    font-size font-style font-weight text-align text-decoration vertical-align white-space caption-side"""


class _Formulas(MathInlineParser):
    r"""Finds formulas as Jupyter does, except that "$5 or $6" is none, and \(…\) needs only one backslash."""

    SPECIFICATION: ClassVar = MathInlineParser.SPECIFICATION | {
        "inline_math_tex": r"(?<![$\\\d])\$(?P<math_inline_tex>[^$]+?)(?<!\\)\$(?!\d)",
        "inline_math_latex": r"\\\\?\((?P<math_inline_latex>.+?)\\\\?\)",
    }


class _WithMathML(HTMLRenderer):
    """Writes formulas as MathML, which browsers draw with no script or font."""

    def inline_math(self, latex: str, display: str = "inline") -> str:
        try:
            element = convert_to_element(latex, display=display)
        except Exception:  # the converter raises many kinds
            return str(Markup("<code>{}</code> <small>(a formula that could not be typeset)</small>").format(latex))
        return tostring(element, encoding="unicode").replace("&amp;#x", "&#x")  # its symbols are character references

    def block_math(self, latex: str) -> str:
        return self.inline_math(latex, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def picture(kind: str, content: str, size: Mapping[str, Any]) -> Markup:
    """An image that holds its own data, in base64 or as the text of an SVG. `size` may give its width or height."""
    encoded = b64encode(without_paths(content).encode()).decode() if "<" in content else content
    side = next((Markup(' {}="{}"').format(name, size[name]) for name in ("width", "height") if size.get(name)), "")
    return Markup('<img src="data:{};base64,{}"{} alt="A figure from the notebook">').format(kind, encoded, side)


@dataclass(frozen=True)
class Cleaner:
    """Cleans what one cell holds. `anchors` gives the place in the report of each notebook."""

    notebook: Path
    anchors: Mapping[Path, str]
    attachments: Mapping[str, Any]

    def markdown(self, source: str, *, is_latex: bool = False) -> Markup:
        r"""Markdown, with its formulas, as safe HTML. With `is_latex`, \[…\] is a formula, not two brackets."""
        source = re.sub(r"(?<!\\)\\[\[\]]", "$$", source) if is_latex else source
        renderer = _WithMathML(escape=False, allow_harmful_protocols=True)  # `html` then cleans it
        return self.html(MarkdownWithMath(renderer, inline=_Formulas()).render(source))

    def html(self, html: str) -> Markup:
        """Safe HTML, and then a note of whatever had to be removed. Style sheets are moved into their elements."""
        html = re.sub(r"<svg\b.*?</svg>", _svg_as_picture, html, flags=re.DOTALL)
        soup = BeautifulSoup(f"<div>{html}</div>", "html.parser")
        missing = [name for selector, name in _UNSUPPORTED.items() if soup.select(selector)]
        missing += [
            f"the picture “{image.get('alt') or Path(str(image.get('src'))).name}”"
            for image in soup("img")
            if not self._inlined(str(image.get("src")))
        ]
        if soup("style"):
            html = css_inline.inline(html, load_remote_stylesheets=False)
        cleaned = nh3.clean(
            html,
            tags=nh3.ALLOWED_TAGS | {"tfoot", "progress", *_MATHML.split()},
            attributes=nh3.ALLOWED_ATTRIBUTES
            | {"*": {"style", "class", "hidden", *_MATHML_ATTRIBUTES.split()}, "progress": {"value", "max"}},
            attribute_filter=self._attribute,
            filter_style_properties=set(_STYLES.split()),
            url_schemes={"http", "https", "mailto", "data", "attachment"},
        )
        cleaned = re.sub(r"<img(?![^>]* src=)[^>]*>", "", cleaned)
        return Markup(re.sub(r"<h([1-5])(?: [^>]*)?>(.+?)</h\1>", self._demoted, cleaned)) + left_out(missing)

    def _attribute(self, _tag: str, attribute: str, value: str) -> str | None:
        """The attribute's value in the report, or None to drop it."""
        if attribute == "src":
            return self._inlined(value)
        if attribute == "style":
            return None if "url(" in value.lower() else value
        if attribute == "class":  # our own classes style an answer that is a cell's last line
            return value if value.startswith("dl-") else None
        if attribute != "href" or re.match(r"https?://|mailto:", value):
            return value
        page, _, heading = unquote(value).partition("#")
        anchor = {path.name: place for path, place in self.anchors.items()}.get(Path(page).name or self.notebook.name)
        return anchor and f"#{anchor}{_slug(heading)}"

    def _demoted(self, heading: re.Match[str]) -> str:
        """The report has its own first-level heading, so the notebook's each go down a level."""
        level, text = int(heading[1]) + 1, heading[2]
        return f'<h{level} id="{self.anchors[self.notebook]}{_slug(Markup(text).striptags())}">{text}</h{level}>'

    def _inlined(self, address: str) -> str | None:
        """The data address of a picture that is attached to the cell or lies on disk. None for any other."""
        if address.startswith("data:image/"):
            return address
        source = unquote(address)
        for kind, encoded in self.attachments.get(source.removeprefix("attachment:"), {}).items():
            return f"data:{kind};base64,{encoded}"
        kind, path = mimetypes.guess_type(source)[0] or "", self.notebook.parent / source
        if kind.startswith("image/") and "//" not in source and path.is_file():
            return f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}"
        return None


def with_live_links(html: str, places: Container[str]) -> Markup:
    """Mend the links to headings that are not among the report's `places`.

    Such a link leads to its notebook instead, and one that leads nowhere becomes plain text.
    """

    def mended(link: re.Match[str]) -> str:
        if not (address := re.search(r'href="(?:#((part-\d+)[^"]*))?', link[1])):
            return link[2]
        return link[0] if not address[1] or address[1] in places else f'<a href="#{address[2]}">{link[2]}</a>'

    return Markup(re.sub(r"<a((?: [^>]*)?)>(.*?)</a>", mended, str(html), flags=re.DOTALL))


def _svg_as_picture(found: re.Match[str]) -> str:
    """As a picture, a drawing can run no script. It then needs the namespace that HTML lets it leave out."""
    svg = found[0] if "xmlns=" in found[0] else found[0].replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    return picture("image/svg+xml", svg, {})


def _slug(heading: str) -> str:
    return "".join(f"-{word}" for word in re.findall(r"\w+", heading.lower()))
