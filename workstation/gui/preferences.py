"""What the window remembers between runs, and its themes."""

from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from workstation.core.paths import user_folder

THEMES = ("system", "light", "dark")
_Role = QPalette.ColorRole
_COLOURS = {  # light, dark
    (_Role.Window, _Role.ToolTipBase): ("#f2f3f5", "#26292e"),
    (_Role.Base,): ("#ffffff", "#1b1d21"),
    (_Role.AlternateBase,): ("#e9edf3", "#30343b"),
    (_Role.Button,): ("#f7f8fa", "#363a42"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1a1d21", "#e6e8eb"),
    (_Role.PlaceholderText,): ("#626a75", "#9ba3ae"),
    (_Role.Highlight, _Role.Accent, _Role.Link): ("#2466c9", "#3b78d4"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
}


def preferences() -> Any:
    """A QSettings, whose values have no declared type."""
    return QSettings(str(user_folder() / "window.ini"), QSettings.Format.IniFormat)


def apply_theme(theme: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = theme == "dark" or (theme == "system" and system_is_dark)
    palette = QPalette(QColor(_COLOURS[(_Role.Button,)][is_dark]), QColor("#26292e" if is_dark else "#f2f3f5"))
    for roles, shades in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(shades[is_dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#858c96"))
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    palette.setColor(_Role.Base, QColor("#565c66" if is_dark else "#ffffff"))  # or an empty box vanishes in the dark
    for kind in ("QCheckBox", "QRadioButton"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]
