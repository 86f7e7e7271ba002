"""The File menu's report and exports."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu

from workstation.core.output_kinds import PICTURE
from workstation.core.progress import Progress
from workstation.gui import widgets
from workstation.gui.menus.actions import Actions
from workstation.gui.panels.status import run_modally
from workstation.gui.panels.worklist import Worklist
from workstation.gui.viewer.items import to_qimage
from workstation.report import exports, overlays


def add_output_actions(actions: Actions, menu: QMenu, worklist: Worklist) -> None:
    window, workspace = actions.window, actions.workspace

    def stem() -> str:
        return Path(workspace.mark.source.file_name).stem if workspace.mark else ""

    def saved(path: Path) -> None:
        window.statusBar().showMessage(f"Saved {path}", 8000)

    def report() -> None:
        from workstation.gui.dialogs.report_dialog import ReportDialog  # reportlab would slow the window's start

        workspace.save_pending()
        ReportDialog(window, workspace, worklist.selected()).open()

    def export(kind: str) -> None:
        ending = re.findall(r"\*(\.\w+)", exports.FORMATS[kind])[0]
        if path := widgets.pick_output(
            window, "Export", f"{'scores' if kind == 'csv' else stem()}{ending}", exports.FORMATS[kind]
        ):
            workspace.save_pending()
            marks = workspace.case.marks() if kind == "csv" else worklist.selected()
            run_modally(
                window, workspace, partial(exports.export, workspace.case, marks, kind, path), lambda _: saved(path)
            )

    def with_overlay(path: Path | None) -> None:
        case, mark, scene = workspace.case, workspace.mark, workspace.scene
        assert mark and scene

        def draw(_progress: Progress) -> object:
            picture = overlays.overlay(scene)
            if not path:
                return to_qimage(picture[mark.box.slices]).copy()
            data = overlays.encoded(picture, scene.scale, as_tiff=path.suffix.lower() in (".tif", ".tiff"))
            output = exports.output_from(case, path, PICTURE)
            return case.deliver(output, data, "Export", [mark.id], format="overlay")

        run_modally(
            window, workspace, draw, lambda image: saved(path) if path else QApplication.clipboard().setImage(image)
        )

    def export_overlay() -> None:
        if path := widgets.pick_output(
            window, "Export the overlay", f"{stem()}.overlay.png", "PNG (*.png);;TIFF (*.tif)"
        ):
            with_overlay(path)

    actions.add(menu, "Re&port…", report, key="Ctrl+P", when=lambda: workspace.mark, toolbar="Report")
    submenu = menu.addMenu("&Export")
    for kind, words in exports.FORMATS.items():
        actions.add(submenu, f"{words.partition(' (')[0]}…", partial(export, kind), when=lambda: workspace.mark)
    actions.add(submenu, "Overlay as PNG or TIFF…", export_overlay, when=lambda: workspace.assessment)
    actions.add(
        menu, "Cop&y the overlay", lambda: with_overlay(None), key="Ctrl+Shift+C", when=lambda: workspace.assessment
    )
