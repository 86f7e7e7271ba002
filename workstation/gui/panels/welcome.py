"""What the empty window shows."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from workstation.core.paths import resource
from workstation.gui.widgets import button, column, label, row


def sample_paths() -> list[str]:
    return [str(path) for path in sorted(resource("samples").glob("*.png"))]


def _square(picture: QPixmap) -> QPixmap:
    return picture.copy(0, 0, picture.height(), picture.height())


class Welcome(QWidget):
    def __init__(self, actions: Mapping[str, Callable[[], None]], open_paths: Callable[[Sequence[str]], None]) -> None:
        super().__init__()
        self.samples = []
        for path in sorted(resource("samples").glob("*.png")):
            sample = QToolButton(
                text=path.stem.replace("-", " ").capitalize(),
                icon=QIcon(_square(QPixmap(str(path)))),
                iconSize=QSize(130, 130),
                autoRaise=True,
            )
            sample.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            sample.clicked.connect(lambda _=False, path=path: open_paths([str(path)]))
            self.samples.append(sample)
        lines = (
            label("Drop a fingermark, a folder or a case here", 1.7, bold=True),
            label(
                "Photographs, camera raw, PDF scans, WSQ, ANSI/NIST and ISO records. Nothing leaves this computer.",
                faint=True,
            ),
            label("\n\nOr try a sample. These are generated, and come from nobody's finger.", faint=True),
        )
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, *(button(text, action) for text, action in actions.items()), None)
        layout = column(None, *lines[:2], buttons, lines[2], row(None, *self.samples, None), None)
        layout.setSpacing(12)
        self.setLayout(layout)
