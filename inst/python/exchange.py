"""Python's half of the exchange of arrays with cudar, by DLPack. It needs only ctypes.

R gives and takes addresses as floats, which hold them exactly.
"""

import ctypes
from ctypes import c_char_p, c_int, c_int32, c_int64, c_uint8, c_uint64, c_void_p
from typing import Any, Callable, Optional

CUDA, CUDA_MANAGED = 2, 13
KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
# A capsule keeps the address of its name, so these must last. By whether the tensor has a version.
NAMES = (b"dltensor", b"dltensor_versioned")
USED_NAMES = (b"used_dltensor", b"used_dltensor_versioned")

Deleter = ctypes.CFUNCTYPE(None, c_void_p)
Lender = ctypes.PYFUNCTYPE(c_void_p, c_void_p, c_int, c_void_p, c_void_p)


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", c_uint64), ("device_type", c_int32), ("device_id", c_int32), ("rank", c_int32),
        ("code", c_uint8), ("bits", c_uint8), ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(c_int64)), ("strides", ctypes.POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


class Managed(ctypes.Structure):
    _fields_ = [
        ("version", c_uint64), ("context", c_void_p), ("deleter", Deleter), ("flags", c_uint64),
        ("tensor", Tensor),
    ]


def python_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


capsule_new = python_function("PyCapsule_New", ctypes.py_object, c_void_p, c_char_p, c_void_p)
capsule_is = python_function("PyCapsule_IsValid", c_int, ctypes.py_object, c_char_p)
capsule_address = python_function("PyCapsule_GetPointer", c_void_p, ctypes.py_object, c_char_p)
capsule_rename = python_function("PyCapsule_SetName", c_int, ctypes.py_object, c_char_p)
# For a capsule's destructor, which is in C since it may run while an exception is on its way.
CAPSULE_READERS = [ctypes.cast(each, c_void_p) for each in (capsule_is, capsule_address)]


class Array:
    """An array from R. Give it to cupy.asarray(), torch.as_tensor() or any from_dlpack().

    Its elements were ready when it was made, so no stream has to wait for them.
    """

    def __init__(self, address: float, lender: float, destructor: float,
                 download: Callable[[], Any]) -> None:
        self._managed = Managed.from_address(int(address))
        self._address = int(address)
        self._lend = Lender(int(lender))
        self._destructor = int(destructor)
        self._download = download
        tensor = self._managed.tensor
        size = tensor.bits // 8
        on_gpu = tensor.device_type == CUDA
        self.shape = tuple(tensor.shape[: tensor.rank])
        self._interface = {
            "version": 3, "shape": self.shape, "typestr": f"<{KINDS[tensor.code]}{size}",
            "strides": tuple(size * stride for stride in tensor.strides[: tensor.rank]),
            # NumPy takes no null pointer, even for no elements.
            "data": (tensor.data or (0 if on_gpu else self._address), False),
        }
        protocol = "__cuda_array_interface__" if on_gpu else "__array_interface__"
        setattr(self, protocol, self._interface)

    def __del__(self) -> None:
        self._managed.deleter(self._address)

    def __reduce__(self) -> Any:
        raise TypeError("An array from R holds an address, and cannot be pickled or copied.")

    def __repr__(self) -> str:
        return f"<array from R, shape {self.shape}, type {self._interface['typestr']}>"

    def __array__(self, dtype: Any = None, copy: Optional[bool] = None) -> Any:
        import numpy

        if copy is False:
            raise ValueError("The array is on a device, so NumPy needs a copy.")
        values = numpy.frombuffer(self._download(), self._interface["typestr"])
        return numpy.asarray(values.reshape(self.shape, order="F"), dtype)

    def __dlpack_device__(self) -> tuple:
        return (self._managed.tensor.device_type, self._managed.tensor.device_id)

    def __dlpack__(self, *, stream: Any = None, max_version: Any = None, dl_device: Any = None,
                   copy: Optional[bool] = None) -> Any:
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("An array from R is given as it is. Copy or move it afterwards.")
        has_version = max_version is not None and max_version[0] >= 1
        address = self._lend(self._address, has_version, *CAPSULE_READERS)
        return capsule_new(address, NAMES[has_version], self._destructor)


def gpu_of(x: Any) -> Optional[int]:
    """The number of the GPU that has the array, or None for the CPU."""
    if not hasattr(x, "__dlpack_device__"):
        raise TypeError(f"A {type(x).__name__} has no __dlpack__ method.")
    kind, number = x.__dlpack_device__()
    return int(number) if int(kind) in (CUDA, CUDA_MANAGED) else None


def plain(x: Any) -> Any:
    """A form that its library exports, and with the right elements."""
    if hasattr(x, "resolve_neg"):
        return x.detach().resolve_conj().resolve_neg()
    is_writable = getattr(getattr(x, "flags", None), "writeable", True)
    return x if is_writable else x.copy()


def take(x: Any, stream: Optional[float]) -> list:
    """The address of a tensor, which the caller now owns, and whether it has a version.

    The array's own library makes `stream` wait for the work that it has queued.
    """
    x = plain(x)
    stream = None if stream is None else int(stream)
    try:
        capsule = x.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        capsule = x.__dlpack__(stream=stream)
    has_version = bool(capsule_is(capsule, NAMES[True]))
    address = capsule_address(capsule, NAMES[has_version])
    capsule_rename(capsule, USED_NAMES[has_version])
    return [float(address), has_version]
