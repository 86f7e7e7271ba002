"""What a model says about itself."""

from dataclasses import dataclass
from typing import Literal

Architecture = Literal["native", "resnet34"]
CamTarget = Literal["logit", "probability", "log_probability"]


@dataclass(frozen=True)
class ReaderDesign:
    """How a native network's body is built and read. The defaults are those of every file of format 1.

    Each of `wide_blocks` widens its view by 3 mm all round. With `infers_flow` it was taught the flow in gaps too.
    A mark needs `least_certainty`, in cells that surely hold ridges; a reader that sees more in textures needs more.
    """

    wide_blocks: int = 0
    infers_flow: bool = False
    least_certainty: float = 14.0


@dataclass(frozen=True)
class ModelInfo:
    """`basis` says in plain words what the score means, `data` what it was trained on. `sha256` is the file's."""

    name: str
    version: str
    architecture: Architecture
    basis: str
    limits: str
    data: str
    cam_target: CamTarget = "logit"
    sha256: str = ""

    def to_record(self) -> dict[str, str]:
        return {"name": self.name, "version": self.version, "sha256": self.sha256}
