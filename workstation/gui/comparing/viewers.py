"""A mark and a print side by side, at one scale, with their view and their cursor linked."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workstation.casework.known.alignment import Alignment, centre_of
from workstation.core.maps import Box
from workstation.core.minutia import Point
from workstation.drawing.pairs import Marker
from workstation.drawing.scene import Scene
from workstation.drawing.side_by_side import SideBySide
from workstation.gui import widgets
from workstation.gui.viewer.viewer import Viewer
from workstation.workspace.layer_list import LayerList
from workstation.workspace.workspace import Picture

_RADIUS, _CURSOR_GAP, _CURSOR_ARM = 6, 4, 15  # screen pixels
_NUMBER_GAPS, _FARTHEST_NUMBER = (1, 12, 26), 120
_NUMBER_SIDES = (1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)
_EDGE, _CURSOR_COLOUR = QColor(255, 255, 255, 200), QColor(230, 0, 40)


def _edged(painter: QPainter, pen: QPen, draw: Callable[[], None]) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for one in (QPen(_EDGE, pen.widthF() + 1.6), pen):
        painter.setPen(one)
        draw()


def _clear_place(ring: QRectF, size: QSizeF, taken: Sequence[QRectF]) -> QRectF:
    """For a point's number: the nearest place that covers no other point or number."""
    near = [one for one in taken if (one.center() - ring.center()).manhattanLength() < _FARTHEST_NUMBER]
    places = []
    for gap, (across, down) in product(_NUMBER_GAPS, _NUMBER_SIDES):
        offset = QPointF(across * (_RADIUS + gap + size.width() / 2), down * (_RADIUS + gap + size.height() / 2))
        place = QRectF(QPointF(), size)
        place.moveCenter(ring.center() + offset)
        if not any(map(place.intersects, near)):
            return place
        places.append(place)
    return places[0]


def _paint_number(painter: QPainter, marker: Marker, ring: QRectF, plate: QRectF) -> None:
    colour, line = QColor(*marker.colour), QLineF(ring.center(), plate.center())
    painter.setPen(QPen(colour, 1.2))
    painter.drawLine(line.pointAt(_RADIUS / line.length()), line.p2())
    painter.setBrush(colour)
    painter.drawRoundedRect(plate, 3, 3)
    painter.setPen(widgets.text_colour_on(marker.colour))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, marker.text)


class ComparedViewer(Viewer):
    """`echo` is where the cursor on the other image falls. Fitting is left to the pair."""

    def __init__(self, name: str, layers: LayerList, fit_both: Callable[[], None]) -> None:
        super().__init__(layers)
        self._bare_switch, self._fit_both = layers, fit_both
        self.markers: Sequence[Marker] = ()
        self.echo: Point | None = None
        self.setAccessibleName(name)

    @property
    def caption(self) -> str:
        """A tool that both viewers share has its hint beneath them, and none here."""
        return super().caption.strip()

    def fit(self) -> None:
        self._fit_both()

    @property
    def centre(self) -> Point:
        point = self.content.mapFromParent(self.box.viewRect().center())
        return point.x(), point.y()

    def look_at(self, point: Point, zoom: float) -> None:
        seen = QRectF(QPointF(), self.box.size() * self.devicePixelRatio() / zoom)
        seen.moveCenter(self.content.mapToParent(QPointF(*point)))
        self.box.setRange(seen, padding=0)

    def frame(self, box: Box) -> None:
        """The oval inside it: ridges seldom reach a box's corners, and once turned those would take up the room."""
        turn, room = self.content.transform(), self.box.size() * self.devicePixelRatio()
        width = math.hypot(box.width * turn.m11(), box.height * turn.m21())
        height = math.hypot(box.width * turn.m12(), box.height * turn.m22())
        if not room.isEmpty():
            self.look_at(centre_of(box), min(room.width() / width, room.height() / height))

    def _paint_markers(self, painter: QPainter) -> None:
        reach = QPointF(_RADIUS, _RADIUS)
        centres = (self.on_screen(*marker.point) for marker in self.markers)
        rings = [QRectF(centre - reach, centre + reach) for centre in centres]
        for marker, ring in zip(self.markers, rings, strict=True):
            pen = QPen(QColor(*marker.colour), 1.8, Qt.PenStyle.DotLine if marker.is_offer else Qt.PenStyle.SolidLine)
            _edged(painter, pen, partial(painter.drawRect if marker.is_square else painter.drawEllipse, ring))
        taken, metrics = list(rings), painter.fontMetrics()
        for marker, ring in zip(self.markers, rings, strict=True):
            if marker.text and ring.intersects(QRectF(self.rect())):
                plate = _clear_place(ring, QSizeF(metrics.horizontalAdvance(marker.text) + 6, metrics.height()), taken)
                taken.append(plate)
                _paint_number(painter, marker, ring, plate)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.85)
            font.setBold(True)
            painter.setFont(font)
            if not self._bare_switch.is_bare:
                self._paint_markers(painter)
            if self.echo:
                centre, arms = (
                    self.on_screen(*self.echo),
                    (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)),
                )
                lines = [QLineF(centre + arm * _CURSOR_GAP, centre + arm * _CURSOR_ARM) for arm in arms]
                _edged(painter, QPen(_CURSOR_COLOUR, 1.6), lambda: painter.drawLines(lines))


class ViewerPair(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.layers, self.is_linked = LayerList(), True
        self._alignment: Alignment | None = None
        self._boxes: tuple[Box | None, Box | None] = None, None
        self._is_moving = False
        self.mark, self.known = self.viewers = (
            ComparedViewer("The mark", self.layers, self.fit),
            ComparedViewer("The known print", self.layers, self.fit),
        )
        self.titles = widgets.label(bold=True, wrap=False), widgets.label(bold=True, wrap=False)
        layout = widgets.row(*(widgets.column(*side) for side in zip(self.titles, self.viewers, strict=True)))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for side, (title, viewer) in enumerate(zip(self.titles, self.viewers, strict=True)):
            layout.setStretch(side, 1)
            title.setMinimumWidth(1)  # or a long name would make its side the wider
            viewer.box.sigRangeChanged.connect(partial(self._follow, viewer))
            viewer.box.sigRangeChangedManually.connect(self.stop_fitting)
            viewer.hovered.connect(partial(self._echo, viewer))
            viewer.left.connect(self._clear_echo)
            self.layers.changed.connect(viewer.viewport().update)
        self.setLayout(layout)

    def show_both(self, both: SideBySide, pictures: tuple[Picture, Picture]) -> None:
        """The print keeps its place on screen, however either is turned."""
        is_new = self._alignment is None or self._boxes != (both.focus, both.known.box)
        centre, zoom, was_fitted = self.known.centre, self.known.zoom, self.mark.is_fitted
        self._is_moving, self._alignment, self._boxes = True, both.alignment, (both.focus, both.known.box)
        for viewer, scene, picture in zip(self.viewers, (both.mark, both.known), pictures, strict=True):
            viewer.show_scene(scene, picture)
        self._is_moving = False
        if is_new or was_fitted:
            self.fit()
        else:
            self.known.look_at(centre, zoom)
            self._follow(self.known)

    def show_mark_alone(self, scene: Scene | None, picture: Picture | None, placeholder: str) -> None:
        self._alignment, self._boxes = None, (scene.box if scene else None, None)
        self.mark.show_scene(scene, picture)
        self.known.show_scene(None, None, placeholder)

    def fit(self) -> None:
        """The mark or, while the two are not aligned, whichever is the larger."""
        (of_mark, of_print), alignment = self._boxes, self._alignment
        if self._is_moving or not of_mark:
            return
        self.mark.is_fitted = self.known.is_fitted = True
        self.mark.frame(of_mark)
        self._follow(self.mark)
        if alignment and of_print and (alignment.by == "nobody" or not self.is_linked):
            zoom = self.known.zoom
            self.known.frame(of_print)
            if self.is_linked and self.known.zoom > zoom:
                self.mark.frame(of_mark)

    def stop_fitting(self, *_axes: object) -> None:
        for viewer in self.viewers:
            viewer.stop_fitting()

    def zoom_by(self, factor: float) -> None:
        self.stop_fitting()
        self.mark.zoom_to(self.mark.zoom * factor)

    def set_linked(self, is_linked: bool) -> None:
        self.is_linked = is_linked
        self._follow(self.mark)

    def _across(self, viewer: ComparedViewer, point: Point) -> tuple[ComparedViewer, Point]:
        assert self._alignment
        if viewer is self.mark:
            return self.known, self._alignment.to_print(point)
        return self.mark, self._alignment.to_mark(point)

    def _follow(self, moved: ComparedViewer, *_range: object) -> None:
        if self._alignment and self.is_linked and not self._is_moving and moved.box.width() > 1:
            follower, centre = self._across(moved, moved.centre)
            ratio = 1 / self._alignment.zoom if moved is self.mark else self._alignment.zoom
            self._is_moving = True
            follower.look_at(centre, moved.zoom * ratio)
            self._is_moving = False

    def _echo(self, pointed: ComparedViewer, x: float, y: float) -> None:
        if self._alignment and self.is_linked:
            follower, point = self._across(pointed, (x, y))
            follower.echo = point
            follower.viewport().update()

    def _clear_echo(self) -> None:
        for viewer in self.viewers:
            viewer.echo = None
            viewer.viewport().update()
