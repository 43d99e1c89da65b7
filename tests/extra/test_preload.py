"""`oclgrind clsweep run`, which works by preloading a library."""

from faults import RUN, finished

from kernels import write_suite


def test_a_preloaded_library_is_the_one_that_is_used(clsweep):
    assert finished(clsweep, *RUN, write_suite(clsweep), prefix=["oclgrind"])[0] == 0
    assert [(row["platform"], row["status"]) for row in clsweep.results()] == [("Oclgrind", "ok")]
