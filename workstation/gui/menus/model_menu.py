"""Retraining, validation, the model manager and the matcher filter."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialog

from workstation.gui import widgets
from workstation.gui.dialogs.command_dialog import CommandDialog
from workstation.gui.dialogs.filter_panel import FILTER_FILES, FilterPanel
from workstation.gui.dialogs.model_manager import ModelManager
from workstation.gui.dialogs.training_dialogs import TrainingDialog, ValidationDialog
from workstation.gui.menus.actions import Actions
from workstation.pfqa.filter_library import activate_filter


class ModelMenu:
    """Each of its windows is made once, so that closing and reopening one keeps what it holds.

    Each examiner has their own, since findings can give scores that are still blind to the next.
    """

    def __init__(self, actions: Actions) -> None:
        self._window, self._workspace = actions.window, actions.workspace
        self.dialogs: dict[tuple[Callable[..., QDialog], str], QDialog] = {}
        self._workspace.examiner_changed.connect(self._hide_all)
        menu = actions.menu("M&odel")
        actions.add(menu, "&Retrain…", lambda: self._show(TrainingDialog))
        actions.add(menu, "&Validate…", lambda: self._show(ValidationDialog))
        actions.add(menu, "&Manage models…", lambda: self._show(ModelManager))
        menu.addSeparator()
        actions.add(menu, "&Fit a matcher filter (PFQA)…", lambda: self._show(FilterPanel))
        actions.add(menu, "Use a saved filter…", self._use_saved_filter)
        actions.add(
            menu,
            "Stop using the filter",
            lambda: self._use_filter(None),
            when=lambda: self._workspace.case.results.filter_sha256,
        )

    def _show(self, kind: Callable[..., QDialog]) -> None:
        key = kind, self._workspace.case.examiner
        if key not in self.dialogs:
            self.dialogs[key] = kind(self._window, self._workspace)
        self.dialogs[key].show()
        self.dialogs[key].raise_()

    def _hide_all(self) -> None:
        for dialog in self.dialogs.values():
            dialog.hide()

    def _use_saved_filter(self) -> None:
        if path := widgets.pick_file(self._window, "Use a filter", FILTER_FILES):
            self._use_filter(Path(path))

    def _use_filter(self, path: Path | None) -> None:
        activate_filter(path)
        self._workspace.refresh()

    def may_close(self) -> bool:
        """If a job is running, asks first, and closes the window afterwards."""
        running = [
            dialog for dialog in self.dialogs.values() if isinstance(dialog, CommandDialog) and dialog.is_running
        ]

        def stop_and_close() -> None:
            for dialog in running:
                dialog.kill()
            self._window.close()

        if running:
            widgets.confirm(
                self._window,
                f"'{running[0].windowTitle()}' is still at work. Stop it and quit?",
                "Stop and quit",
                stop_and_close,
            )
        return not running
