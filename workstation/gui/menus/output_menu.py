"""The File menu's report and exports."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu

from workstation.core.output_kinds import PICTURE
from workstation.core.progress import Progress
from workstation.gui import widgets
from workstation.gui.dialogs.profile_form import edit_profile
from workstation.gui.dialogs.search_file_dialog import SearchFileDialog
from workstation.gui.menus.actions import Actions
from workstation.gui.panels.status import run_modally
from workstation.gui.panels.worklist import Worklist
from workstation.gui.viewer.items import to_qimage
from workstation.report import exports, overlays
from workstation.report.outputs import output_from


def add_output_actions(actions: Actions, menu: QMenu, worklist: Worklist) -> None:
    window, workspace = actions.window, actions.workspace

    def stem() -> str:
        return Path(workspace.mark.source.file_name).stem if workspace.mark else ""

    def saved(path: Path, remarks: Sequence[str] = ()) -> None:
        for remark in remarks:
            workspace.notice.emit(remark)
        window.statusBar().showMessage(f"Saved {path}", 8000)

    def report() -> None:
        from workstation.gui.dialogs.report_dialog import ReportDialog  # reportlab would slow the window's start

        workspace.save_pending()
        ReportDialog(window, workspace, worklist.selected()).open()

    def search_file() -> None:
        workspace.save_pending()
        SearchFileDialog(window, workspace, worklist.selected()).open()

    def export(kind: str) -> None:
        name = {"csv": "scores", "image": f"{stem()}.processed"}.get(kind, stem())
        ending = re.findall(r"\*(\.\w+)", exports.FORMATS[kind])[0]
        if path := widgets.pick_output(window, "Export", f"{name}{ending}", exports.FORMATS[kind]):
            workspace.save_pending()
            marks = workspace.case.marks() if kind == "csv" else worklist.selected()
            run_modally(
                window, workspace, partial(exports.export, workspace.case, marks, kind, path), partial(saved, path)
            )

    def with_overlay(path: Path | None) -> None:
        case, mark, scene = workspace.case, workspace.mark, workspace.scene
        assert mark and scene

        def draw(_progress: Progress) -> object:
            picture = overlays.overlay(scene)
            if not path:
                return to_qimage(picture[mark.box.slices]).copy()
            data = overlays.encoded(picture, scene.scale, as_tiff=path.suffix.lower() in (".tif", ".tiff"))
            output = output_from(case, path, PICTURE)
            return case.deliver(output, data, "Export", [mark.id], format="overlay")

        run_modally(
            window, workspace, draw, lambda image: saved(path) if path else QApplication.clipboard().setImage(image)
        )

    def has_overlay() -> bool:
        return bool(workspace.picture and workspace.mark and (workspace.assessment or workspace.mark.analysis.markup))

    def export_overlay() -> None:
        if path := widgets.pick_output(
            window, "Export the overlay", f"{stem()}.overlay.png", "PNG (*.png);;TIFF (*.tif)"
        ):
            with_overlay(path)

    actions.add(menu, "Re&port…", report, key="Ctrl+P", when=lambda: workspace.mark, toolbar="Report")
    submenu = menu.addMenu("&Export")
    actions.add(submenu, "Search file for an AFIS…", search_file, key="Ctrl+Shift+F", when=lambda: workspace.mark)
    for kind, words in exports.FORMATS.items():
        if kind != "efs":
            actions.add(submenu, f"{words.partition(' (')[0]}…", partial(export, kind), when=lambda: workspace.mark)
    actions.add(submenu, "Overlay as PNG or TIFF…", export_overlay, when=has_overlay)
    actions.add(menu, "Search pro&file…", lambda: edit_profile(window, workspace))
    actions.add(menu, "Cop&y the overlay", lambda: with_overlay(None), key="Ctrl+Shift+C", when=has_overlay)
