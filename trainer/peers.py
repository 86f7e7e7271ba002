"""Outside tools: NIST's MINDTCT, Bozorth3 and NFIQ 2, and the LEADER extractor. All expect 500 ppi.

Each is an optional extra, and is imported only when it is used.
"""

import os
import struct
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from trainer.points import ANGLE, CONFIDENCE, ENDING, X, Y, as_points
from workstation.core.child_process import ChildDiedError, call_in_spare_process
from workstation.core.errors import UsageError

BOZORTH_MINUTIAE = 150
_SMALLEST_SIDE = 64
_NEEDS_EXTRA = "needs the optional extra 'nist' (in the program's folder: pip install \".[nist]\")"
NFIQ2_LEFT_OUT = f"NFIQ 2 is left out of the rivals, since it {_NEEDS_EXTRA}."

_LEADER_OUTPUT_LAYERS = ("input", "head_conv", "head_atan", "head_nms", "head_conc", "nms")


def has_nist() -> bool:
    """By importing it, since on some platforms it installs but its library does not load."""
    try:
        import nbis  # noqa: F401
    except (ImportError, OSError):
        return False
    return True


def require_nist(tool: str) -> None:
    if not has_nist():
        raise UsageError(f"{tool} {_NEEDS_EXTRA}.")


@cache
def _nbis(with_nfiq2: bool = False) -> Any:
    import nbis

    return nbis.new_nbis_extractor(
        nbis.NbisExtractorSettings(
            min_quality=0, get_center=False, check_fingerprint=False, compute_nfiq2=with_nfiq2, ppi=500
        )
    )


def _encoded(image: np.ndarray) -> bytes:
    return bytes(cv2.imencode(".bmp", image)[1])


def mindtct(image: np.ndarray) -> np.ndarray:
    import nbis

    try:
        found = _nbis().extract_minutiae(_encoded(image)).get() if min(image.shape) >= _SMALLEST_SIDE else []
    except nbis.NbisError:
        found = []
    return as_points(
        (m.x(), m.y(), m.angle(), m.kind() == nbis.MinutiaKind.RIDGE_ENDING, m.reliability()) for m in found
    )


def nfiq2(image: np.ndarray) -> float:
    """NFIQ 2's score, or NaN where it refuses the image."""
    import nbis

    try:
        if min(image.shape) >= _SMALLEST_SIDE:
            return float(_nbis(with_nfiq2=True).extract_minutiae(_encoded(image)).quality().score)
    except nbis.NbisError:
        pass
    return float("nan")


def nfiq2_rank(image: np.ndarray) -> float:
    """For ranking, from any thread: a refusal is -1."""
    try:
        return float(np.nan_to_num(call_in_spare_process(nfiq2, image), nan=-1))
    except ChildDiedError:
        return -1


def nfiq2_of_file(path: Path) -> float:
    return nfiq2(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))


def bozorth3(probe: np.ndarray, reference: np.ndarray) -> int:
    return bozorth3_many(probe, [reference])[0]


def bozorth3_many(probe: np.ndarray, references: Sequence[np.ndarray]) -> list[int]:
    own = _template(probe.tobytes()) if len(probe) else None
    return [int(own.compare(_template(other.tobytes()))) if own and len(other) else 0 for other in references]


@lru_cache(maxsize=2048)
def _template(stored: bytes) -> Any:
    """nbis-py takes outside minutiae only in its own variant of ISO 19794-2, with a 26-byte header."""
    points = np.frombuffer(stored, np.float32).reshape(-1, 5)
    best = points[np.argsort(-points[:, CONFIDENCE], kind="stable")[:BOZORTH_MINUTIAE]]
    best = best[np.lexsort((best[:, Y], best[:, X].round()))]  # Bozorth3 takes them to be in order of x
    body = b"".join(
        struct.pack(
            ">HHBB",
            (1 if point[ENDING] else 2) << 14 | max(round(point[X]), 0),
            max(round(point[Y]), 0),
            round(point[ANGLE] * 256 / 360) % 256,
            round(point[CONFIDENCE] * 63),
        )
        for point in best.tolist()
    )
    side = int(best[:, :2].max()) + 2
    header = struct.pack(">8sI2xHH7xB", b"FMR\0 20\0", 26 + len(body), side, side, len(best))
    return _nbis().load_iso_19794_2_2005(header + body)


@cache
def pyfing_tool(name: str) -> Any:
    os.environ["KERAS_BACKEND"] = "torch"
    import pyfing

    return getattr(pyfing, name)()


@cache
def _leader() -> Any:
    tool = pyfing_tool("Leader")
    # Three times as fast in bfloat16. The output layers stay exact, or ties would double minutiae.
    for layer in tool.model.layers:
        if not layer.name.startswith(_LEADER_OUTPUT_LAYERS):
            for part in layer._flatten_layers():
                part.dtype_policy = "mixed_bfloat16"
    return tool


def leader(image: np.ndarray) -> np.ndarray:
    import torch

    with torch.no_grad():
        found = _leader().run(image)
    return as_points((m.x, m.y, np.degrees(m.direction) % 360, m.type == "E", m.quality) for m in found)
