"""Makes hiptensor's batches and tensors work with any Python library that has DLPack."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from gi.module import get_introspection_module
from gi.overrides import override

GstHf = get_introspection_module("GstHf")

__all__ = ["Batch", "Tensor", "serve"]

GPU_TYPES = 2, 10  # CUDA and ROCm
UNUSED, USED = b"dltensor", b"used_dltensor"


def python_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


NAMED = ctypes.py_object, ctypes.c_char_p
capsule_new = python_function(
    "PyCapsule_New", ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)
capsule_has_name = python_function("PyCapsule_IsValid", ctypes.c_int, *NAMED)
capsule_get = python_function("PyCapsule_GetPointer", ctypes.c_void_p, *NAMED)
capsule_rename = python_function("PyCapsule_SetName", ctypes.c_int, *NAMED)

# A destructor in Python would swallow the exception of a consumer that refuses its capsule.
# So capsules have none, and are watched here until they are used or forgotten.
offered: list[Any] = []
offered_lock = threading.RLock()


def consume(capsule: Any) -> Any:
    managed = capsule_get(capsule, UNUSED)
    capsule_rename(capsule, USED)
    return GstHf.Tensor.new_from_dlpack(managed)


def sweep_capsules() -> None:
    with offered_lock:
        for _ in range(len(offered)):
            capsule, lone = offered.pop(0), object()
            is_forgotten = sys.getrefcount(capsule) <= sys.getrefcount(lone)
            if capsule_has_name(capsule, UNUSED):
                (consume if is_forgotten else offered.append)(capsule)


def flatten(values: Iterable[Any]) -> Iterator[float]:
    for value in values:
        if getattr(value, "ndim", isinstance(value, (list, tuple))):
            yield from flatten(value)
        else:
            yield float(value)


@override
class Tensor(GstHf.Tensor):  # type: ignore[name-defined]
    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.get_shape())

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, number = self.get_device()
        return kind, number

    def __dlpack__(
        self,
        stream: int | None = None,
        *,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("The tensor is given only where it lies. The host has host_input.")
        sweep_capsules()
        capsule = capsule_new(self.to_dlpack(stream or 0), UNUSED, None)
        with offered_lock:
            offered.append(capsule)
        return capsule


class Region(NamedTuple):
    number: int  # its place among the frame's regions
    id: int
    type: str | None
    box: tuple[int, int, int, int]


@override
class Batch(GstHf.Batch):  # type: ignore[name-defined]
    def __len__(self) -> int:
        return int(self.get_n_slots())

    @property
    def input(self) -> Any:
        return self.get_input()

    @property
    def host_input(self) -> Any:
        return self.get_host_input()

    def _check(self, slot: int) -> int:
        if not 0 <= slot < len(self):
            raise IndexError(f"There is no slot {slot} in a batch of {len(self)}.")
        return int(slot)

    def matrix(self, slot: int) -> tuple[float, ...]:
        return tuple(self.get_matrix(self._check(slot)))

    def element(self, slot: int) -> Any:
        return self.get_element(self._check(slot))

    def timestamp(self, slot: int) -> int:
        return int(self.get_timestamp(self._check(slot)))

    def region(self, slot: int) -> Region | None:
        found, it = self.get_region(self._check(slot))
        box = it.x, it.y, it.width, it.height
        return Region(it.index, it.id, it.type, box) if found else None

    def add_region(
        self,
        slot: int,
        type: str,
        box: Iterable[float],
        confidence: float = 1,
        landmarks: Iterable[Any] | None = None,
    ) -> None:
        x, y, width, height = flatten(box)
        points = [] if landmarks is None else list(flatten(landmarks))
        super().add_region(self._check(slot), type, x, y, width, height, float(confidence), points)

    def _take(self, array: Any) -> Any:
        if isinstance(array, GstHf.Tensor):
            return array
        if not hasattr(array, "__dlpack__"):
            raise TypeError(f"A {type(array).__name__} is no tensor: it lacks __dlpack__.")
        if array.__dlpack_device__()[0] in GPU_TYPES and (stream := self.get_stream()):
            return consume(array.__dlpack__(stream=stream))
        # NumPy will not export an array that is read-only, as those from from_dlpack are.
        is_writable = getattr(getattr(array, "flags", None), "writeable", True)
        return consume((array if is_writable else array.copy()).__dlpack__())

    def paste(self, pictures: Any, masks: Any = None) -> None:
        super().paste(self._take(pictures), None if masks is None else self._take(masks))

    def set_mask(self, masks: Any) -> None:
        super().set_mask(self._take(masks))


def serve(element: Any, handler: Callable[[Batch], object]) -> int:
    """Calls `handler` with each of a hiptensor's batches, and returns the connection's number.

    An exception becomes an error on the bus, and the batch's frames do not go on."""

    def process(_element: Any, batch: Batch) -> None:
        try:
            if hasattr(handler(batch), "__dlpack__"):
                raise TypeError("The handler returned a tensor. Give it to batch.paste instead.")
        except BaseException:
            batch.fail(traceback.format_exc().strip())
        sweep_capsules()

    return int(element.connect("process", process))
