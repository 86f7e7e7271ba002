"""The paper's network: ResNet-34 on the image padded to a square and resized to 512."""

from itertools import pairwise

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from workstation.core.image import to_eight_bits
from workstation.core.maps import Box
from workstation.core.model_info import ReaderDesign
from workstation.quality.head import Head

SIDE = 512
FEATURES = 512


def on_white_square(grey: np.ndarray) -> tuple[np.ndarray, Box]:
    """The network's input as bytes, and the square's place in the image's own pixels."""
    height, width = grey.shape
    side = max(height, width)
    left, top = (side - width) // 2, (side - height) // 2
    borders = top, side - height - top, left, side - width - left
    square = cv2.copyMakeBorder(to_eight_bits(grey), *borders, cv2.BORDER_CONSTANT, value=255)
    return cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA), Box(-left, -top, side, side)


class PaperNetwork(nn.Module):
    design = ReaderDesign()  # that of model 1.0, whose reader it borrows

    def __init__(self) -> None:
        from torchvision.models import resnet34  # slow to import, and the default model does without it

        super().__init__()
        self.encoder = resnet34()
        self.encoder.conv1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False)
        self.encoder.fc = nn.Identity()
        self.head = Head(FEATURES)

    @property
    def target_layer(self) -> nn.Module:
        return self.encoder.layer4

    def fold_normalisation(self) -> None:
        """Merges each batch normalisation into the convolution before it."""
        for block in list(self.eval().encoder.modules()):
            for (name, conv), (next_name, norm) in pairwise(list(block.named_children())):
                if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                    setattr(block, name, fuse_conv_bn_eval(conv, norm))
                    setattr(block, next_name, nn.Identity())

    def feature_map(self, image: Tensor) -> Tensor:
        image = image.contiguous(memory_format=torch.channels_last)
        for layer in list(self.encoder.children())[:-2]:
            image = layer(image)
        return image

    def forward(self, image: Tensor) -> Tensor:
        """Logits for images from 0 to 1."""
        return self.head(self.feature_map(image).mean((2, 3)))
