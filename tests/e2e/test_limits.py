"""Input past a stated limit is refused with a message, within a cap on memory and processor time."""

import io
import os
import resource

import numpy as np
import pytest
from faults import RUN, finished

from kernels import run_code, write_suite

pytestmark = pytest.mark.unsanitized


def refusal(clsweep, *words):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    env = {"POCL_MAX_PTHREAD_COUNT": "2", "MALLOC_ARENA_MAX": "2"}
    code, errors = finished(clsweep, *RUN, *words, preexec_fn=cap, env=env)
    assert code == 2, errors
    return errors


def listed(count, item):
    return f"(function() local t = {{}} for i = 1, {count} do {item} end return t end)()"


SUITES = {
    "64 axes": {"params": listed(65, "t['a' .. i] = 1")},
    "65536 values": {"params": f"{{ a = {listed(65537, 't[i] = i')} }}"},
    "2^63": {"params": listed(50, "t['a' .. i] = { 1, 2, 3 }")},
    "10000 sizes": {"sizes": listed(9, "t[i == 1 and 'n' or 'a' .. i] = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }")},
    "65536 steps": {"steps": listed(65537, "t[i] = launch {}")},
    "256 MiB": {
        "before": "local t = { [0] = ('x'):rep(1 << 20) } for i = 1, 1 << 40 do t[i] = t[0] .. i end\n"
    },
    "stack overflow": {"before": "local function f() return 1 + f() end f()\n"},
    "overflow": {"before": "local t = " + "{" * 9999 + "}" * 9999 + "\n"},
    "source has at most 16 MiB": {"source": '"/dev/zero"'},
    "add up to at most 16 MiB": {"source": '"0.h"'},
    "nest at most 32": {"source": '"deep0.h"'},
}


@pytest.mark.parametrize("message", SUITES)
def test_a_suite_past_a_limit(clsweep, message):
    for level in range(40):
        clsweep.write(f"deep{level}.h", f'#include "deep{level + 1}.h"\n')
        clsweep.write(f"{level}.h", f'#include "{level + 1}.h"\n' * 2 if level < 30 else "//" + "x" * 999)
    assert message in refusal(clsweep, write_suite(clsweep, **SUITES[message])).replace(",", "")


def test_a_suite_file_that_never_ends_or_is_huge(clsweep):
    (clsweep.folder / "endless.lua").symlink_to("/dev/zero")
    os.truncate(clsweep.write("huge.lua", ""), 1 << 36)
    assert "at most 4 MiB" in refusal(clsweep, "endless.lua")
    assert "at most 4 MiB" in refusal(clsweep, "huge.lua")


def test_a_source_in_utf_16_and_a_pasted_space_are_named(clsweep):
    suite = write_suite(clsweep)
    (clsweep.folder / "scale.cl").write_text("// a kernel", encoding="utf-16")
    assert "scale.cl: it holds NUL bytes, as UTF-16 does" in refusal(clsweep, suite)
    assert "no-break space" in refusal(clsweep, write_suite(clsweep, tune="{\u00a0BUG = 0 }"))


def saved(array, **options):
    file = io.BytesIO()
    np.save(file, array, **options)
    return file.getvalue()


def header(shape):
    text = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\x02\x00" + len(text).to_bytes(4, "little") + text + bytes(64)


ARRAYS = {
    "shorter than its header": header((1 << 50,)),
    "impossibly large": header((1 << 40, 1 << 40)),
    "shape cannot be read": header((1,) * 33),
    "longer than 10,000": header((1,) * 5000),
    "is shorter": saved(np.zeros(1024, "f4"))[:-1],
    "its type is no": saved(np.array([{}]), allow_pickle=True),
    "complex": saved(np.zeros(4, "c8")),
    "it is empty": saved(np.zeros(0, "f4")),
    "not an .npy file": b"",
}


@pytest.mark.parametrize("message", ARRAYS)
def test_an_npy_file_that_lies(clsweep, message):
    (clsweep.folder / "x.npy").write_bytes(ARRAYS[message])
    args = '{ output("y", "float", 1024), input("x", "float", npy("x.npy")) }'
    errors = refusal(clsweep, write_suite(clsweep, args=args))
    assert "x.npy" in errors and message in errors


def test_an_npy_file_past_the_devices_memory_is_skipped_unread(clsweep):
    path = clsweep.folder / "x.npy"
    path.write_bytes(header((1 << 38,)))
    os.truncate(path, 1 << 41)
    fields = 'global_size = 1, args = { output("y", "float", 1), input("x", "float", npy("x.npy")) }'
    _, (row,) = run_code(clsweep, "", fields, code=1)
    assert row["status"] == "skipped" and "allocates at most" in row["message"]
