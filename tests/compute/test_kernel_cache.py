import numba
import numpy as np
import pytest

from mlfs.compute import kernel_cache
from mlfs.compute.kernels import interpreted, kernel
from mlfs.compute.lanes import lowest_bit, popcount
from mlfs.locations import cache_folder

SOURCE = """
FACTOR = 2

@kernel
def scaled(number):
    return FACTOR * number

@kernel
def answer(number):
    return scaled(number) + 2
"""


@pytest.fixture(autouse=True)
def folder(monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    return cache_folder() / "kernels"


def run(source=SOURCE, path="here.py", number=20):
    """As a new process would: the result, and whether it had to compile."""
    names = {"kernel": kernel, "__name__": "mlfs"}
    exec(compile(source, path, "exec"), names)
    return names["answer"](number), bool(names["answer"].compiled.stats.cache_misses)


def test_a_kernel_is_known_by_its_code_and_that_of_its_callees_and_not_by_its_place():
    assert run() == (42, True)
    assert run("# Moved down.\n" + SOURCE, "elsewhere.py") == (42, False)
    assert run(SOURCE.replace("FACTOR = 2", "FACTOR = 3")) == (62, True)
    assert run(SOURCE.replace("* number", "+ number")) == (24, True)
    assert run(number=0.25) == (2.5, True)
    assert run() == (42, False)


def test_a_damaged_file_is_compiled_again_and_replaced(folder):
    run()
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    for damaged in b"", whole[:-99], whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]:
        path.write_bytes(damaged)
        assert [run(), run()] == [(42, True), (42, False)]
    path.unlink()
    path.mkdir()
    assert run() == (42, True)


def test_another_users_file_is_not_run(monkeypatch):
    monkeypatch.setattr(kernel_cache, "_USER", kernel_cache._USER + 1)
    assert [run(), run()] == [(42, True), (42, True)]


@pytest.mark.parametrize("is_interpreted", [False, True])
def test_bits_are_counted_as_python_does(is_interpreted):
    words = [1, 2**63, 2**64 - 1, *np.random.default_rng(0).integers(2**63, size=20).tolist()]
    with interpreted(is_interpreted):
        found = [(popcount(word), lowest_bit(word)) for word in np.array(words, np.uint64)]
    assert found == [(word.bit_count(), (word & -word).bit_length() - 1) for word in words]
