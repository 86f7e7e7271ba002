"""The Enhance menu, which leads to the tab of that name."""

from collections.abc import Callable
from functools import partial

from workstation.gui.enhancing.adjuster import NEW_STEPS
from workstation.gui.enhancing.panel import EnhancePanel
from workstation.gui.menus.actions import Actions


def add_enhance_menu(actions: Actions, panel: EnhancePanel, show_panel: Callable[[], None]) -> None:
    def in_panel(run: Callable[[], None]) -> None:
        show_panel()
        run()

    def can_add(name: str) -> bool:
        return panel.can_change and panel.adjuster.can_add(name)

    menu = actions.menu("E&nhance")
    suggest = partial(in_panel, panel.suggest_bar.suggest)
    actions.add(menu, "&Suggest steps", suggest, key="Ctrl+E", when=lambda: panel.can_change)
    menu.addSeparator()
    for name in NEW_STEPS:
        add = partial(in_panel, partial(panel.adjuster.add, name))
        actions.add(menu, f"Add step: {name.lower()}", add, when=partial(can_add, name))
    menu.addSeparator()
    menu.addAction("Original\thold O").setEnabled(False)
