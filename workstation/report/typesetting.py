"""Fonts, styles and pages for every PDF. Users' text passes through `text`, and so stays text."""

import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab import rl_config
from reportlab.lib import colors, pagesizes
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    CallerMacro,
    Flowable,
    Frame,
    KeepTogether,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from workstation import __version__
from workstation.core.levels import Colour

PAGE_SIZES = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
MARGIN = 16 * mm
WIDTH = pagesizes.A4[0] - 2 * MARGIN
THIRD = WIDTH / 3 - 8  # one of three columns, less the gap
REGULAR, BOLD, MONO = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"
INK, FAINT, RULE = colors.HexColor("#15191e"), colors.HexColor("#555c66"), colors.HexColor("#b9bfc7")
SPELLED_OUT = "A character that this report's font cannot set is printed as its Unicode number, such as [U+4E2D]."
_LONGEST_PARAGRAPH = 2000  # splitting one across pages takes time by the square of its length

rl_config.useA85 = 0
for _name in (REGULAR, BOLD, MONO):
    _matplotlib = find_spec("matplotlib")
    assert _matplotlib and _matplotlib.origin
    pdfmetrics.registerFont(TTFont(_name, Path(_matplotlib.origin).parent / "mpl-data/fonts/ttf" / f"{_name}.ttf"))


def _style(font: str, size: float, colour: Any = INK, **more: Any) -> ParagraphStyle:
    return ParagraphStyle(
        f"{font} {size}",
        fontName=font,
        fontSize=size,
        leading=size * 1.32,
        textColor=colour,
        bulletFontName=font,
        **more,
    )


TITLE = _style(BOLD, 17, spaceAfter=6)
HEADING = _style(BOLD, 11.5, spaceBefore=8, spaceAfter=4)
BAND = _style(BOLD, 9)
SCORE = _style(BOLD, 20)
BODY = _style(REGULAR, 8.8, spaceAfter=3)
CELL = _style(REGULAR, 7.8)
STRONG = _style(BOLD, 7.8)
SMALL = _style(REGULAR, 7, FAINT)
CODE = _style(MONO, 7.4)


def colour(rgb: Colour) -> Any:
    return colors.Color(*(part / 255 for part in rgb))


@cache
def _printable(character: str, font: str) -> str:
    """Right-to-left scripts would come out backwards, so they are spelled out too."""
    has_glyph = pdfmetrics.getFont(font).face.charToGlyph.get(ord(character)) and ord(character) <= 0xFFFF
    is_plain = unicodedata.bidirectional(character) not in ("R", "AL") and unicodedata.category(character)[0] != "C"
    return character if (has_glyph and is_plain) or character in "\n\t" else f"[U+{ord(character):04X}]"


def printable(words: str, font: str = REGULAR) -> str:
    words = unicodedata.normalize("NFC", words.replace("\r\n", "\n"))
    return "".join(_printable(character, font) for character in words)


def text(words: str, style: ParagraphStyle = BODY) -> Paragraph:
    markup = escape(printable(words, style.fontName)).replace("\t", "    ").replace("\n", "<br/>")
    return Paragraph(re.sub("(?<= ) ", "&nbsp;", markup) or "&nbsp;", style)


def pieces(words: str) -> list[str]:
    """A long text cut, at full stops or else at spaces, into parts that flow quickly."""
    most = f".{{1,{_LONGEST_PARAGRAPH}}}"
    return re.findall(rf"(?s){most}(?:\Z|\.\s)|{most}\s|{most}", words) or [""]


def flowing(words: str, style: ParagraphStyle = BODY) -> list[Flowable]:
    return [text(piece, style) for line in words.splitlines() for piece in pieces(line)]


def _cell(content: Any, style: ParagraphStyle) -> Any:
    return [text(piece, style) for piece in pieces(content)] if isinstance(content, str) else content


def grid(
    rows: Sequence[Sequence[Any]], shares: Sequence[float], *commands: Any, width: float = WIDTH, **more: Any
) -> Table:
    """An unruled table. A row too tall for a page is split."""
    padding = [
        (f"{side}PADDING", (0, 0), (-1, -1), size)
        for side, size in (("LEFT", 0), ("RIGHT", 4), ("TOP", 1.3), ("BOTTOM", 1.3))
    ]
    return Table(
        [[_cell(content, CELL) for content in row] for row in rows],
        [width * share / sum(shares) for share in shares],
        style=[("VALIGN", (0, 0), (-1, -1), "TOP"), ("FONTNAME", (0, 0), (-1, -1), REGULAR), *padding, *commands],
        splitInRow=1,
        hAlign="LEFT",
        **more,
    )


def facts(pairs: Sequence[tuple[str, Any]], width: float = WIDTH, names: float = 28 * mm) -> Table:
    return grid([(text(name, STRONG), value) for name, value in pairs if value], (names, width - names), width=width)


def ruled(
    header: Sequence[str], rows: Sequence[Sequence[Any]], shares: Sequence[float], width: float = WIDTH
) -> list[Table]:
    """In runs of rows, since splitting one long table across pages also takes time by the square."""
    lines = ("LINEBELOW", (0, 0), (-1, -1), 0.3, RULE), ("LINEBELOW", (0, 0), (-1, 0), 0.8, INK)
    return [
        grid(
            [[text(name, STRONG) for name in header], *rows[start : start + 300]],
            shares,
            *lines,
            width=width,
            repeatRows=1,
        )
        for start in range(0, max(len(rows), 1), 300)
    ]


def signature_line(role: str, name: str) -> Flowable:
    lines = [("LINEABOVE", (column, 0), (column, 0), 0.6, INK) for column in (0, 2)]
    captions = f"{role}'s signature\n{name}", "", "Date", ""
    return KeepTogether([Spacer(0, 12 * mm), grid([captions], [9, 0.6, 3, 5.6], *lines)])


def section(name: str) -> list[Flowable]:
    """Starts a page. Until the next section every footer has `name`, so that a loose page still tells its subject."""
    return [PageBreak(), CallerMacro(lambda marker: setattr(marker.canv, "section", name))]


def build_pdf(story: list[Flowable], title: str, footer: str, page_size: str, on_page: Callable[[], None]) -> bytes:
    width, height = PAGE_SIZES[page_size]

    class Numbered(Canvas):
        """Holds the pages back until their number is known."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            self.finished: list[dict[str, Any]] = []
            self.section = ""

        def showPage(self) -> None:
            self.finished.append(dict(vars(self)))
            self._startPage()
            on_page()

        def save(self) -> None:
            for number, page in enumerate(self.finished, 1):
                self.__dict__.update(page)
                self.setFont(REGULAR, 7)
                self.setFillColor(FAINT)
                self.drawString(MARGIN, 10 * mm, printable(" · ".join(filter(None, [footer, self.section]))))
                self.drawRightString(width - MARGIN, 10 * mm, f"Page {number} of {len(self.finished)}")
                super().showPage()
            super().save()

    output = io.BytesIO()
    frame = Frame((width - WIDTH) / 2, MARGIN, WIDTH, height - 2 * MARGIN + 3 * mm, 0, 0, 0, 0)
    document = BaseDocTemplate(
        output,
        pagesize=(width, height),
        pageTemplates=[PageTemplate(frames=[frame])],
        title=title,
        author="",
        creator=f"Fingermark Workstation {__version__}",
        initialFontName=REGULAR,
    )
    document.build(story, canvasmaker=Numbered)
    return output.getvalue()
