"""Enhancing and measuring, on a mark of 18 x 25 mm in a colour photograph of 24 megapixels."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage import exposure

from benchmarks.timing import Inputs, Row, beside, once, seconds
from trainer.evaluation.ruler_photographs import METRIC, backdrop, lay_ruler
from trainer.simulation import colour, surfaces
from trainer.simulation.fields import ramp
from workstation.core.image import MarkImage, to_grey
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.processing.adjustments import Adjustments
from workstation.processing.local_steps import FLATTEN_MM, LOCAL_CONTRAST_MM, Flatten, LocalContrast
from workstation.processing.patterns import PATTERN_MM, RemovePatterns
from workstation.processing.picture import Picture
from workstation.processing.rulers import find_ruler
from workstation.processing.step_input import StepInput
from workstation.quality import engine
from workstation.quality.library import find_model

_SHAPE, _MARK_MM, _RESOLUTIONS = (4000, 6000), (18, 25), (1000, 3000)


def _photograph(inputs: Inputs, scale: Scale) -> tuple[MarkImage, Box]:
    """Dyed marks on halftone."""
    rng, residue = np.random.default_rng(0), ramp(inputs.mark(0).astype(np.float32), 215, 60)
    screen = ramp(surfaces.halftone(rng, (512, 512)), -1, 1.5)
    density = 0.2 + residue[..., None] * np.array(colour.DYES["ninhydrin"], np.float32) * 0.4 + screen[..., None] * 0.8
    pixels = backdrop(colour.photograph(rng, np.exp(-density), 1), _SHAPE, scale.ppi)
    width, height = (round(side * scale.pixels_per_mm) for side in _MARK_MM)
    return MarkImage(pixels), Box(width // 5, 0, width, height)


def _plain_notch(grey: np.ndarray, step: RemovePatterns) -> np.ndarray:
    spectrum = np.fft.rfft2(grey)
    for across, down in step.peaks:
        row, column = round(down * np.sign(across) * len(grey)), round(abs(across) * grey.shape[1])
        spectrum[row - 4 : row + 5, max(column - 4, 0) : column + 5] = 0
    return np.fft.irfft2(spectrum)


def steps(inputs: Inputs) -> Iterator[Row]:
    scale = Scale(_RESOLUTIONS[0], "user")
    image, box = _photograph(inputs, scale)
    given, part = StepInput(Picture.of(image), box, scale), image.pixels[box.slices]
    pattern = RemovePatterns(given.in_pixels(PATTERN_MM), given.spectrum.peaks())
    flatten, contrast = Flatten(given.in_pixels(FLATTEN_MM)), LocalContrast(given.in_pixels(LOCAL_CONTRAST_MM))

    def grey() -> np.ndarray:
        return to_grey(part) / 255

    for step, peer, theirs in (
        (flatten, "SciPy's Gaussian", lambda: grey() / ndimage.gaussian_filter(grey(), flatten.size / 5)),
        (contrast, "scikit-image's CLAHE", lambda: exposure.equalize_adapthist(grey(), round(contrast.size))),
        (pattern, "a plain notch in NumPy", lambda: _plain_notch(grey(), pattern)),
    ):
        own = seconds(partial(Adjustments((step,)).apply, image, box), 5)
        yield beside(f"{step.title}, on a mark at 1000 ppi", own, peer, seconds(theirs, 5))
    yield beside("Suggest, on that mark", seconds(lambda: engine.suggest(find_model(), part, image.tones, scale), 1))
    lay_ruler(np.random.default_rng(0), image.pixels, scale.ppi, METRIC["half millimetres"])
    assert find_ruler(image.pixels)
    yield beside("Find the ruler in 24 megapixels", once(lambda: find_ruler(image.pixels)))


def preview(inputs: Inputs) -> Iterator[Row]:
    """From a change to the painted viewer, with a mix, a pattern, flattening and levels in the list."""
    from PySide6.QtWidgets import QApplication

    from benchmarks.window import until
    from workstation.casework.edits import AddMarks
    from workstation.gui.enhancing.pattern_editor import PatternEditor
    from workstation.gui.window import Window

    application = QApplication.instance() or QApplication([])
    window = Window()
    window.show()
    window.show_tab(window.enhance_panel)
    workspace, adjuster = window.workspace, window.enhance_panel.adjuster

    def painted(action: Callable[[], object]) -> None:
        action()
        application.processEvents()

    def nudge(number: int, name: str, factors: Iterator[float]) -> None:
        listed = list(adjuster.shown.steps)
        listed[number] = replace(listed[number], **{name: getattr(listed[number], name) * next(factors)})
        adjuster.change(replace(adjuster.shown, steps=tuple(listed)), number)

    for ppi in _RESOLUTIONS:
        image, box = _photograph(inputs, Scale(ppi, "user"))
        Image.fromarray(image.pixels).save(path := inputs.folder / f"photograph-{ppi}.tif", dpi=(ppi, ppi))
        workspace.open(None)
        window.files.open_paths([str(path)])
        until(lambda: workspace.picture and workspace.jobs.is_idle)
        assert workspace.mark
        workspace.apply(AddMarks(workspace.mark, [(box.corners + 0.5).tolist()]))
        workspace.show(workspace.case.marks()[-1].id)
        until(lambda: workspace.picture and workspace.jobs.is_idle)
        for name in ("Colour", "Pattern", "Flatten", "Levels"):
            yield beside(f"Window, {ppi} ppi: add {name.lower()}", once(partial(painted, partial(adjuster.add, name))))
            if name == "Pattern" and isinstance(editor := adjuster.editors[RemovePatterns], PatternEditor):
                yield beside(f"Window, {ppi} ppi: remove its peaks", once(partial(painted, editor.all_button.click)))
        for view, zoom in (("fitted", window.viewer.zoom), ("at actual size", 1)):
            window.viewer.zoom_to(zoom)
            for words, number, name in (("levels", 3, "gamma"), ("flattening", 2, "size"), ("the pattern", 1, "size")):
                change = partial(nudge, number, name, itertools.cycle((0.9, 1 / 0.9)))
                yield beside(f"Window, {ppi} ppi, {view}: change {words}", seconds(partial(painted, change), 5))
    window.close()
