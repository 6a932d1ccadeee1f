import _thread
import multiprocessing
import signal
import threading
import time

import numpy as np
import pytest
from kernel_inputs import DTYPES, assert_same_bits, call, hard_arguments, sample

from cauchit_ref import _kernels, cauchit, cauchy, oracle
from cauchit_ref._kernels import threads

LONG = 4 * threads.ELEMENTS_PER_THREAD + 77


@pytest.fixture(autouse=True)
def four_threads(monkeypatch):
    monkeypatch.setattr(threads, "REQUESTED_THREADS", 4)


@pytest.fixture
def ctrl_c():
    """A test run that was started in the background ignores it."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def beyond_the_compiled_stages(name):
    args = hard_arguments(name, "float64")
    return [array[_kernels.stages(name, *args) == 4] for array in args]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("count", [1, 2, 3, 64])
def test_any_number_gives_the_same_bits(monkeypatch, count, dtype):
    monkeypatch.setattr(threads, "REQUESTED_THREADS", count)
    name = "cauchy.logsf"
    args = list(map(np.append, sample(name, dtype, 100_000), hard_arguments(name, dtype)))
    assert _kernels.stages(name, *args).max() == (4 if dtype == "float64" else 3)
    long = [np.resize(array, LONG) for array in args]
    assert_same_bits(call(name, *long), np.resize(call(name, *args), LONG))


def test_only_long_arrays_start_threads(monkeypatch):
    started, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda self: (started.append(self), start(self)))
    cauchy.cdf(np.ones(threads.ELEMENTS_PER_THREAD))
    assert not started
    cauchy.cdf(np.ones(LONG))
    assert len(started) == 3
    assert not any(thread.is_alive() for thread in started)


@pytest.mark.parametrize("shift", [-1, 0, 1, -100_000])
def test_out_may_overlap_the_input(shift):
    room = np.random.default_rng(0).standard_cauchy(LONG + 200_000)
    source, target = room[100_000:][:LONG], room[100_000 + shift :][:LONG]
    expected = cauchy.pdf(source)
    assert_same_bits(cauchy.pdf(source, out=target), expected)


@pytest.mark.parametrize("position", [0, LONG // 2, -1])
def test_one_warning_from_any_piece(position):
    p = np.full(LONG, 0.3)
    p[position] = 2
    with pytest.warns(RuntimeWarning, match="invalid value") as caught:
        assert np.isnan(cauchit.link(p)).sum() == 1
    assert len(caught) == 1


@pytest.mark.parametrize("size", [1, 1000, LONG])
@pytest.mark.parametrize("scale_dtype", ["<f8", ">f8"], ids=["whole", "buffered"])
def test_a_failure_of_the_last_resort_is_raised(monkeypatch, size, scale_dtype):
    x, loc, scale = (array[0] for array in beyond_the_compiled_stages("cauchy.cdf"))
    monkeypatch.setattr(oracle, "rounded", lambda *args, dtype: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cauchy.cdf(np.full(size, x), loc=loc, scale=np.full(size, scale, scale_dtype))


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_stops_the_work_and_its_threads():
    class Interrupting:
        pieces = 0

        def evaluate(self, out, arguments, failures):
            self.pieces += 1
            if self.pieces == 2:
                _thread.interrupt_main()
            return _kernels.FUNCTIONS["cauchit.inverse"].kernel.evaluate(out, arguments)

    kernel, before = Interrupting(), threading.active_count()
    out = np.lib.stride_tricks.as_strided(np.empty(1), [1 << 32], [0])
    with pytest.raises(KeyboardInterrupt):
        threads.evaluate_in_pieces(kernel, out, [np.broadcast_to(1.0, out.shape)])
    assert kernel.pieces < len(out) / threads.LONGEST_PIECE / 2
    # A thread whose start was interrupted cannot be joined. It finds no work, and ends by itself.
    deadline = time.monotonic() + 10
    while threading.active_count() > before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert threading.active_count() == before


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_stops_every_thread_that_is_asking_the_oracle(monkeypatch):
    main, asked = threading.main_thread(), []

    def slow_oracle(*args, dtype):
        asked.append(threading.current_thread())
        if len(asked) == 200:
            signal.pthread_kill(main.ident, signal.SIGINT)
        time.sleep(1e-4 if len(asked) < 5000 else 0)
        return 0.5

    args = [np.resize(array, LONG) for array in beyond_the_compiled_stages("cauchy.cdf")]
    monkeypatch.setattr(oracle, "rounded", slow_oracle)
    with pytest.raises(KeyboardInterrupt):
        call("cauchy.cdf", *args)
    assert len(set(asked)) > 1
    assert len(asked) < 5000  # of the 130,000 in each thread's piece


@pytest.mark.usefixtures("ctrl_c")
def test_no_worker_outlasts_an_interrupted_wait():
    """It would write to memory that NumPy has freed."""
    main, working, finished = threading.main_thread(), threading.Event(), []

    class Straggler:
        def evaluate(self, out, arguments, failures):
            if threading.current_thread() is main:
                working.wait()
            elif not working.is_set():
                working.set()
                time.sleep(0.1)  # the caller runs out of pieces and waits
                signal.pthread_kill(main.ident, signal.SIGINT)
                time.sleep(0.1)
                finished.append(True)

    with pytest.raises(KeyboardInterrupt):
        threads.evaluate_in_pieces(Straggler(), np.empty(LONG), [])
    assert finished


def test_the_last_resort_is_not_asked_again_for_a_repeated_argument(monkeypatch):
    rounded, asked = oracle.rounded, []
    args = [array[:2] for array in beyond_the_compiled_stages("cauchy.cdf")]
    expected = [rounded("cauchy.cdf", *row) for row in zip(*args, strict=True)]
    monkeypatch.setattr(oracle, "rounded", lambda *a, **k: asked.append(a) or rounded(*a, **k))
    got = call("cauchy.cdf", *(np.repeat(array, 100) for array in args))
    assert_same_bits(got, np.repeat(expected, 100))
    assert len(asked) == 2


def long_sum():
    return cauchy.cdf(np.ones(LONG)).sum()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_work_after_a_fork():
    expected = long_sum()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(long_sum).get(timeout=60) == expected == 0.75 * LONG


@pytest.mark.parametrize(
    ("ours", "openmp", "expected"),
    [
        ("3", "5", 3),
        ("", "5", 5),
        ("", "4,2", 4),
        ("", "many", None),
        ("", "0", None),
        ("", "", None),
    ],
)
def test_the_environment_sets_the_number(monkeypatch, ours, openmp, expected):
    monkeypatch.setenv("CAUCHIT_REF_NUM_THREADS", ours)
    monkeypatch.setenv("OMP_NUM_THREADS", openmp)
    assert threads.requested_threads() == expected


@pytest.mark.parametrize("value", ["0", "-1", "two"])
def test_a_bad_number_is_named(monkeypatch, value):
    monkeypatch.setenv("CAUCHIT_REF_NUM_THREADS", value)
    with pytest.raises(ValueError, match=f"CAUCHIT_REF_NUM_THREADS is '{value}'"):
        threads.requested_threads()
