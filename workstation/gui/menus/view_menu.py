"""Zoom, layers, colours and themes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QDockWidget, QMenu

from workstation.core import levels
from workstation.gui.menus.actions import Actions
from workstation.gui.preferences import THEMES, apply_theme, preferences
from workstation.gui.viewer.stage import Stage

_ZOOM_STEP = 1.4


def _add_zooms(actions: Actions, menu: QMenu, stage: Stage) -> None:
    viewer, add = stage.viewer, partial(actions.add, menu, when=lambda: actions.workspace.picture)
    add("&Fit", viewer.fit, key="F Ctrl+0", toolbar="Fit")
    add("&Actual pixels", lambda: viewer.zoom_to(1), key="Z Ctrl+1", toolbar="1:1")
    add("Zoom &in", lambda: viewer.zoom_to(viewer.zoom * _ZOOM_STEP), key="+ = Ctrl++")
    add("Zoom &out", lambda: viewer.zoom_to(viewer.zoom / _ZOOM_STEP), key="- Ctrl+-")
    actions.add_switch(menu, "&Side by side", stage.set_side_by_side, key="S", toolbar="Side by side")


def _add_layers(actions: Actions, menu: QMenu) -> None:
    layers = actions.workspace.layers
    switches = {
        layer.name: actions.add_switch(menu, layer.title, partial(layers.switch, layer.name), key=layer.key)
        for layer in layers.switchable
    }

    def follow() -> None:
        for name, switch in switches.items():
            switch.setChecked(layers.is_on[name])

    layers.changed.connect(follow)
    follow()
    menu.addAction("Bare image\thold B").setEnabled(False)


def _add_colours(actions: Actions, menu: QMenu) -> None:
    def use_palette(colour_blind: bool) -> None:
        preferences().setValue("colour_blind", colour_blind)
        actions.workspace.use_palette(levels.COLOUR_BLIND if colour_blind else levels.STANDARD)

    def use_theme(theme: str, _is_on: bool) -> None:
        preferences().setValue("theme", theme)
        apply_theme(theme)
        actions.workspace.changed.emit()

    colour_blind = bool(preferences().value("colour_blind", False, bool))
    actions.add_switch(menu, "&Colours for colour-blind users", use_palette, is_on=colour_blind)
    use_palette(colour_blind)
    themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
    for theme in THEMES:
        is_on = theme == preferences().value("theme", "system")
        group.addAction(actions.add_switch(themes, theme.capitalize(), partial(use_theme, theme), is_on=is_on))


def add_view_menu(actions: Actions, stage: Stage, docks: Sequence[QDockWidget]) -> None:
    menu = actions.menu("&View")
    _add_zooms(actions, menu, stage)
    menu.addSeparator()
    _add_layers(actions, menu)
    menu.addSeparator()
    _add_colours(actions, menu)
    menu.addSeparator()
    for dock in docks:
        menu.addAction(dock.toggleViewAction())
