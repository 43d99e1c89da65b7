"""Discovery, identity and choosing devices."""

import json
import shutil

import pytest
from faults import layer

from kernels import run_scale

SYSTEM = "/etc/OpenCL/vendors"


def vendors(clsweep, folder, *names):
    """The loader orders platforms by file name, among other things."""
    path = clsweep.folder / folder
    path.mkdir()
    for position, name in enumerate(names):
        shutil.copy(f"{SYSTEM}/{name}.icd", path / f"{position}.icd")
    return {"OCL_ICD_VENDORS": str(path), "OCL_ICD_PLATFORM_SORT": "none"}


def devices(clsweep, env):
    return json.loads(clsweep("devices", "--json", env=env).stdout)


def test_no_device_is_exit_3_with_the_fix(clsweep):
    env = vendors(clsweep, "none")
    for command in ("devices", "run"):
        assert "pocl-opencl-icd" in clsweep(command, env=env, code=3).stderr
    assert not clsweep.db.exists()


def test_an_empty_or_broken_platform_hides_no_other(clsweep):
    env = vendors(clsweep, "some", "rusticl", "pocl")
    clsweep.write("some/broken.icd", "libmissing.so\n")
    done = clsweep("devices", env=env)
    assert "Portable Computing Language" in done.stdout and "rusticl has no devices" in done.stderr


def test_one_cpu_under_two_platforms_keeps_two_identities_in_any_order(clsweep):
    enabled = {"RUSTICL_ENABLE": "llvmpipe"}
    env = vendors(clsweep, "a", "pocl", "rusticl") | enabled
    first, second = (
        devices(clsweep, env),
        devices(clsweep, vendors(clsweep, "b", "rusticl", "pocl") | enabled),
    )
    ids = {device["platform"]: device["device_id"] for device in first}
    assert len(set(ids.values())) == 2 and len({device["hardware_id"] for device in first}) == 1
    assert ids == {device["platform"]: device["device_id"] for device in second}
    assert clsweep("devices", env=env).stdout.count("same hardware as") == 2
    assert devices(clsweep, {"CLSWEEP_HOST": "other"})[0]["device_id"] not in ids.values()


def test_two_devices_of_one_name_stay_two(clsweep):
    _, rows = run_scale(clsweep, env={"POCL_DEVICES": "pthread pthread" if old_pocl(clsweep) else "cpu cpu"})
    assert len({row["device"] for row in rows}) == 1 and len({row["device_id"] for row in rows}) == 2


def old_pocl(clsweep):
    return devices(clsweep, {})[0]["name"].startswith("pthread")


def test_a_selection_never_falls_back(clsweep):
    for selection in ("gpu", "cpu,mali", "7:0"):
        done, rows = run_scale(clsweep, "--device", selection, code=3)
        assert "Found: 0:0" in done.stderr and not rows
    assert run_scale(clsweep, "--device", "PORTABLE,0:0")[1][0]["device_type"] == "cpu"


def test_a_cpus_last_cache_is_the_systems_where_the_driver_names_a_smaller_one(clsweep):
    clsweep.write("root/sys/devices/system/cpu/cpu0/cache/index3/size", "4194304K\n")
    (device,) = devices(clsweep, {"CLSWEEP_SYSTEM_ROOT": str(clsweep.folder / "root")})
    assert device["last_cache_bytes"] == 4 << 30


@pytest.mark.parametrize(
    ("answer", "lack"),
    [
        ("0x102F:OpenCL 1.0 old", "OpenCL 1.1"),
        ("0x1028:0", "a compiler"),
        ("0x1026:0", "the host's byte order"),
        ("0x101B:4", "NaN"),
        ("0x101B:10", "NaN, or rounding to the nearest"),
        ("0x102E:EMBEDDED_PROFILE", "64-bit integers"),
    ],
)
def test_a_device_that_cannot_be_checked_is_refused_with_the_reason(clsweep, answer, lack):
    done, rows = run_scale(clsweep, env=layer(info=answer), code=3)
    assert f"cannot be measured, since it lacks {lack}" in done.stderr and not rows


def test_a_list_of_extensions_may_be_of_any_length(clsweep):
    extensions = "cl_vendor_more " * 2000 + "cl_khr_fp64"
    assert devices(clsweep, layer(info=f"0x1030:{extensions}"))[0]["extensions"] == extensions


def test_a_query_that_fails_is_not_taken_for_a_fact(clsweep):
    devices(clsweep, layer(log="calls"))
    for number in (1, (clsweep.folder / "calls").read_text().count("clGetDeviceInfo") // 2):
        done = clsweep("devices", env=layer(fault=f"clGetDeviceInfo:{number}:-6"), code=3)
        assert "CL_OUT_OF_HOST_MEMORY" in done.stderr
