"""Zoom, layers, colours and themes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QDockWidget

from workstation.core import levels
from workstation.gui.menus.actions import Actions
from workstation.gui.preferences import THEMES, apply_theme, preferences
from workstation.gui.viewer.layers import LAYERS
from workstation.gui.viewer.viewer import Viewer


def add_view_menu(actions: Actions, viewer: Viewer, docks: Sequence[QDockWidget]) -> None:
    def use_palette(colour_blind: bool) -> None:
        preferences().setValue("colour_blind", colour_blind)
        viewer.set_level_palette(levels.COLOUR_BLIND if colour_blind else levels.STANDARD)

    def use_theme(theme: str, _is_on: bool) -> None:
        preferences().setValue("theme", theme)
        apply_theme(theme)
        actions.workspace.changed.emit()

    def has_picture() -> bool:
        return bool(actions.workspace.picture)

    menu = actions.menu("&View")
    actions.add(menu, "&Fit", viewer.fit, "F Ctrl+0", has_picture, "Fit")
    actions.add(menu, "&Actual pixels", lambda: viewer.zoom_to(1), "Z Ctrl+1", has_picture, "1:1")
    actions.add(menu, "Zoom &in", lambda: viewer.zoom_to(viewer.pane.zoom * 1.4), "+ = Ctrl++", has_picture)
    actions.add(menu, "Zoom &out", lambda: viewer.zoom_to(viewer.pane.zoom / 1.4), "- Ctrl+-", has_picture)
    actions.add(menu, "&Side by side", viewer.set_side_by_side, "S", short="Side by side", checked=False)
    menu.addSeparator()
    for name, kind in LAYERS.items():
        switch = viewer.bar.switches[name]
        switch.toggled.connect(
            actions.add(menu, kind.title, switch.setChecked, kind.key, checked=switch.isChecked()).setChecked
        )
    menu.addAction("Bare image\thold B").setEnabled(False)
    menu.addSeparator()
    colour_blind = bool(preferences().value("colour_blind", False, bool))
    actions.add(menu, "&Colours for colour-blind users", use_palette, checked=colour_blind)
    use_palette(colour_blind)
    themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
    for theme in THEMES:
        group.addAction(
            actions.add(
                themes,
                theme.capitalize(),
                partial(use_theme, theme),
                checked=theme == preferences().value("theme", "system"),
            )
        )
    menu.addSeparator()
    for dock in docks:
        menu.addAction(dock.toggleViewAction())
