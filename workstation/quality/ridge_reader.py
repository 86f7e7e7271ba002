"""The convolutional body of the native network, which reads ridges and minutiae at 500 ppi."""

from typing import NamedTuple

from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

from workstation.core.model_info import ReaderDesign

CELL = 8
MINUTIA_CELL = 4
SIDE_MULTIPLE = 16
FEATURES = 64
# Channels of the last layer. A cell holds four minutia cells.
CLARITY_OUTPUT, MINUTIA_OUTPUTS = 1, slice(6, 10)


class Reading(NamedTuple):
    """Batched maps, N x C x H x W. The first six have cells of 8 pixels, the rest cells of 4."""

    features: Tensor
    ridge_logit: Tensor
    clarity: Tensor
    flow: Tensor  # cosine and sine of twice the ridge orientation
    log_zoom: Tensor  # how much larger the ridges are than at 500 ppi
    dark_ridge_logit: Tensor
    minutia_logit: Tensor
    direction: Tensor  # cosine and sine
    dark_ending_logit: Tensor  # the dark line ends here, rather than forks
    dark_lines: Tensor  # the ridge pattern redrawn; used only in training


class _Convolution(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, stride, (size - stride) // 2 * dilation, dilation, bias=False)
        self.norm: nn.Module = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor, shortcut: Tensor | None = None) -> Tensor:
        x = self.norm(self.conv(x))
        return (x if shortcut is None else x.add_(shortcut)).relu_()


class _Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        """A new block passes its input on unchanged, so a trained network can take one in."""
        super().__init__()
        self.first = _Convolution(width, width, dilation=dilation)
        self.second = _Convolution(width, width, dilation=dilation)
        nn.init.zeros_(self.second.norm.get_parameter("weight"))

    def forward(self, x: Tensor) -> Tensor:
        return self.second(self.first(x), x)


class RidgeReader(nn.Module):
    """Takes contrast-normalised images whose sides are multiples of 16."""

    def __init__(self, design: ReaderDesign) -> None:
        super().__init__()
        self.design = design
        self.detail = nn.Sequential(
            nn.PixelUnshuffle(4),
            _Convolution(16, 48),
            _Convolution(48, 32),
            _Residual(32),
            _Convolution(32, FEATURES, 4, 2),
            _Residual(FEATURES),
        )
        self.context = nn.Sequential(
            _Convolution(FEATURES, 96, 2, 2),
            _Residual(96),
            _Residual(96),
            *(_Residual(96, dilation=2) for _ in range(design.wide_blocks)),
            nn.Conv2d(96, FEATURES, 1),
            nn.Upsample(scale_factor=2),
        )
        self.joint = nn.Sequential(_Residual(FEATURES), _Residual(FEATURES))
        self.outputs = nn.Conv2d(FEATURES, 26, 1)

    def forward(self, image: Tensor) -> Reading:
        detail = self.detail(image)
        features = self.joint(detail + self.context(detail))
        outputs = self.outputs(features).float()
        coarse = outputs[:, :6].split([1, 1, 2, 1, 1], 1)
        fine = functional.pixel_shuffle(outputs[:, 6:], 2).split([1, 2, 1, 1], 1)
        return Reading(features, *coarse, *fine)

    def fold_normalisation(self) -> None:
        """Merge each batch normalisation into its convolution: the same outputs sooner, but no more training."""
        for layer in self.eval().modules():
            if isinstance(layer, _Convolution) and isinstance(layer.norm, nn.BatchNorm2d):
                layer.conv = fuse_conv_bn_eval(layer.conv, layer.norm)
                layer.norm = nn.Identity()
