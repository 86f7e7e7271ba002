"""The Markup menu: its tools, and what can be done to points."""

from collections.abc import Callable
from functools import partial

from workstation.casework.markup import ExaminerMinutia
from workstation.gui.marking.panel import TYPES, MarkupPanel
from workstation.gui.marking.toolbox import Toolbox, ToolName
from workstation.gui.menus.actions import Actions

# Each with its words, its key and its name on the toolbar.
_TOOLS: dict[ToolName, tuple[str, str, str]] = {
    "minutia": ("Mark &minutiae", "A", "Minutiae"),
    "core": ("Mark a &core", "K", ""),
    "delta": ("Mark a &delta", "L", ""),
    "up": ("Show which way is &up", "U", ""),
    "clarity": ("Paint clarit&y", "Y", ""),
}


def add_markup_menu(actions: Actions, toolbox: Toolbox, panel: MarkupPanel, show_panel: Callable[[], None]) -> None:
    marker, menu = toolbox.marker, actions.menu("Mar&kup")
    add = partial(actions.add, menu)

    def use(name: ToolName, is_on: bool) -> None:
        if is_on:
            show_panel()
        toolbox.use(name, is_on)

    def change_next_type() -> None:
        panel.next["type"].setCurrentIndex((panel.next["type"].currentIndex() + 1) % len(TYPES))

    def change_selected_type() -> None:
        assert marker.selected
        types = list(TYPES)
        marker.restyle_selected(type=types[(types.index(marker.selected.type) + 1) % len(types)])

    def follow() -> None:
        actions.refresh()
        for name, switch in switches.items():
            switch.setChecked(name == toolbox.in_hand)

    switches = {
        name: actions.add_switch(menu, text, partial(use, name), key=key, when=lambda: marker.can_mark, toolbar=toolbar)
        for name, (text, key, toolbar) in _TOOLS.items()
    }
    menu.addSeparator()
    add("Change the &next minutia's type", change_next_type, key="T", when=lambda: marker.can_mark)
    add(
        "Change the &selected minutia's type",
        change_selected_type,
        key="Shift+T",
        when=lambda: isinstance(marker.selected, ExaminerMinutia),
    )
    add("Delete the selected point", marker.delete_selected, key="Del", when=lambda: marker.selected)
    menu.addSeparator()
    add("Adopt the machine's points", panel.adopt["machine"].click, when=panel.adopt["machine"].isEnabled)
    add("Adopt the imported points", panel.adopt["imported"].click, when=panel.adopt["imported"].isEnabled)
    add("&Turn upright", panel.description.upright_button.click, when=panel.description.upright_button.isEnabled)
    marker.changed.connect(follow)
