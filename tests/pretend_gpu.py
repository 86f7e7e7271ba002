"""A stand-in for a GPU. Its tensors compute on the CPU, but refuse to mix with the CPU's or to become arrays."""

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from workstation.quality import devices

DEVICE = torch.device("meta")
_MAY_MIX = (torch.ops.aten.copy_.default, torch.ops.aten.index.Tensor, torch.ops.aten._index_put_impl_.default)


class OnGpu(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held):
        tensor = torch.Tensor._make_wrapper_subclass(cls, held.shape, held.stride(), dtype=held.dtype, device=DEVICE)
        tensor.held = held
        return tensor

    @classmethod
    def __torch_dispatch__(cls, function, _types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        if function not in _MAY_MIX and any(not isinstance(tensor, cls) and tensor.numel() > 1 for tensor in tensors):
            raise RuntimeError(f"{function} expected all tensors to be on the same device")
        stays = kwargs.pop("device", DEVICE) == DEVICE
        args, kwargs = tree_map_only(cls, lambda tensor: tensor.held, (args, kwargs))
        result = function(*args, **kwargs)
        return tree_map_only(torch.Tensor, cls, result) if stays else result


def install(monkeypatch):
    move = torch.Tensor.to

    def to(tensor, *args, **kwargs):
        if isinstance(tensor, OnGpu) or args[:1] != (DEVICE,):
            return move(tensor, *args, **kwargs)
        return OnGpu(move(tensor.detach(), "cpu", *args[1:], **kwargs).clone())

    monkeypatch.setattr(torch.Tensor, "to", to)
    monkeypatch.setattr(devices, "best_device", lambda: DEVICE)
