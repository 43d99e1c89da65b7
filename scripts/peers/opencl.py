"""The few OpenCL calls that the comparisons need, through the installed ICD loader."""

import ctypes
from ctypes import byref, c_int, c_size_t, c_uint, c_uint64, c_void_p
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
PLATFORM_NAME, DEVICE_TYPE, DEVICE_NAME = 0x902, 0x1000, 0x102B
TYPE_GPU, TYPE_ALL = 4, 0xFFFFFFFF
READ_WRITE, COPY_HOST_POINTER = 1, 32


@dataclass
class Device:
    handle: c_void_p
    platform_index: int
    device_index: int
    platform: str
    name: str
    kind: str  # cpu or gpu

    @property
    def indices(self) -> str:
        return f"{self.platform_index}:{self.device_index}"


@cache
def loader() -> ctypes.CDLL:
    return ctypes.CDLL("libOpenCL.so.1")


def check(code: int, what: str) -> None:
    if code != 0:
        raise SystemExit(f"{what} failed with error {code}")


def handles(function: Any, *leading: Any) -> list[c_void_p]:
    found, count = (c_void_p * 64)(), c_uint(0)
    function(*leading, len(found), found, byref(count))  # a platform with no devices fails, and leaves 0
    return [c_void_p(handle) for handle in found[: count.value]]


def info(function: Any, handle: c_void_p, key: int) -> "ctypes.Array[ctypes.c_char]":
    answer = ctypes.create_string_buffer(1024)
    check(function(handle, key, c_size_t(len(answer)), answer, None), function.__name__)
    return answer


def devices() -> list[Device]:
    cl, found = loader(), []
    for p, platform in enumerate(handles(cl.clGetPlatformIDs)):
        platform_name = info(cl.clGetPlatformInfo, platform, PLATFORM_NAME).value.decode().strip()
        for d, handle in enumerate(handles(cl.clGetDeviceIDs, platform, c_uint64(TYPE_ALL))):
            name = info(cl.clGetDeviceInfo, handle, DEVICE_NAME).value.decode().strip()
            is_gpu = c_uint64.from_buffer(info(cl.clGetDeviceInfo, handle, DEVICE_TYPE)).value & TYPE_GPU
            found.append(Device(handle, p, d, platform_name, name, "gpu" if is_gpu else "cpu"))
    return found


def select(wanted: str) -> Device:
    found = devices()
    matches = [d for d in found if wanted in (d.kind, d.indices) or wanted.lower() in d.name.lower()]
    if len(matches) != 1:
        listed = ", ".join(f"{d.indices} {d.name} ({d.kind})" for d in found)
        raise SystemExit(f"'{wanted}' must match one device, and matches {len(matches)}. Found: {listed}")
    return matches[0]


class Queue:
    def __init__(self, device: Device) -> None:
        self.context = self.create("clCreateContext", None, 1, byref(device.handle), None, None)
        self.handle = self.create("clCreateCommandQueue", self.context, device.handle, c_uint64(0))

    @staticmethod
    def create(name: str, *arguments: Any) -> c_void_p:
        function, code = loader()[name], c_int(0)
        function.restype = c_void_p
        handle = c_void_p(function(*arguments, byref(code)))
        check(code.value, name)
        return handle

    def upload(self, array: Floats) -> c_void_p:
        flags, data = c_uint64(READ_WRITE | COPY_HOST_POINTER), c_void_p(array.ctypes.data)
        return self.create("clCreateBuffer", self.context, flags, c_size_t(array.nbytes), data)

    def download(self, buffer: c_void_p, count: int) -> Floats:
        array = np.empty(count, np.float32)
        span = c_size_t(0), c_size_t(array.nbytes), c_void_p(array.ctypes.data)
        check(loader().clEnqueueReadBuffer(self.handle, buffer, 1, *span, 0, None, None), "reading a buffer")
        return array

    def finish(self) -> None:
        check(loader().clFinish(self.handle), "clFinish")
