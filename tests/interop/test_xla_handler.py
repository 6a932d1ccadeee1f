"""What the handler assumes of XLA, against XLA's own header, and what it refuses."""

import ctypes
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from cauchit_ref import _kernels
from cauchit_ref._kernels.xla import HANDLER

jax = pytest.importorskip("jax")

from cauchit_ref.interop.jax import _TARGET  # noqa: E402

DECLARATIONS = (Path(__file__).parents[2] / "cauchit_ref/_kernels/xla.pxd").read_text("utf-8")
HEADER = '#include "xla/ffi/api/c_api.h"\n'
ASK_FOR_THE_VERSION = """
static const char* message;
static XLA_FFI_Error* keep(XLA_FFI_Error_Create_Args* error) {
    return (XLA_FFI_Error*)(message = error->message);
}
const char* ask(XLA_FFI_Handler* handler, int major, int minor, int missing, int* answer) {
    XLA_FFI_Api api = {XLA_FFI_Api_STRUCT_SIZE, .api_version = {0, 0, major, minor},
                       .XLA_FFI_Error_Create = keep};
    XLA_FFI_Metadata metadata = {XLA_FFI_Metadata_STRUCT_SIZE};
    XLA_FFI_Metadata_Extension question = {
        {sizeof question, XLA_FFI_Extension_Metadata}, &metadata};
    XLA_FFI_CallFrame frame = {XLA_FFI_CallFrame_STRUCT_SIZE - missing, &question.extension_base,
                               major < 0 ? NULL : &api};
    const char* error = (const char*)handler(&frame);
    *answer = metadata.api_version.minor_version;
    return error;
}
"""


def compile_c(source, *options):
    command = ["cc", "-I", jax.ffi.include_dir(), *options, "-x", "c", "-"]
    return subprocess.run(command, input=HEADER + source, capture_output=True, text=True)


def as_assertions(declarations):
    """Return the declarations in C, with assertions that they are XLA's."""
    plain = re.sub(" *#.*| noexcept nogil", "", declarations)
    lines = []
    claims = [f"{value} == XLA_FFI_{name}" for name, value in re.findall(r"(\w+) = (\d+)", plain)]
    for struct, body in re.findall(r"cdef struct (\w+):\n((?:    .*\n)+)", plain):
        lines.append(f"typedef struct {{ {';'.join(body.splitlines())}; }} {struct};")
        for field in re.findall(r"(\w+)(?:$|,|\)\()", body, re.M) if struct != "Head" else []:
            ours, theirs = f"(({struct}*)0)->{field}", f"((XLA_FFI_{struct}*)0)->{field}"
            if field != "head":
                claims += [f"(long)&{ours} == (long)&{theirs}"]
            if field not in ("head", "api_version", "args", "rets", "attrs"):
                claims += [f"sizeof {ours} == sizeof {theirs}"]
    claims += ["offsetof(Args, args) == offsetof(XLA_FFI_Rets, rets)"]
    claims += ["offsetof(Args, size) == offsetof(XLA_FFI_Rets, size)"]
    return "\n".join([*lines, *(f'_Static_assert({claim}, "");' for claim in claims)])


def test_our_declarations_are_those_of_the_header():
    done = compile_c(as_assertions(DECLARATIONS), "-fsyntax-only")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "fault", [("unused[8]", "unused[7]"), ("F64 = 12", "F64 = 13"), ("int64_t rank", "int rank")]
)
def test_a_wrong_declaration_would_be_seen(fault):
    done = compile_c(as_assertions(DECLARATIONS.replace(*fault)), "-fsyntax-only")
    assert "static assertion failed" in done.stderr


def test_it_speaks_the_versions_that_it_knows_and_refuses_the_others(tmp_path):
    compile_c(ASK_FOR_THE_VERSION, "-shared", "-fPIC", "-o", tmp_path / "ask.so").check_returncode()
    library = ctypes.CDLL(tmp_path / "ask.so")
    library.ask.restype = ctypes.c_char_p
    pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    handler = ctypes.c_void_p(pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(HANDLER, None))

    def ask(major, minor, missing_bytes=0):
        answer = ctypes.c_int()
        return (
            library.ask(handler, major, minor, missing_bytes, ctypes.byref(answer)) or answer.value
        )

    without_api = -1, 0
    assert [ask(*without_api), ask(0, 1), ask(0, 3), ask(0, 9)] == [1, 1, 3, 3]
    for refusal in (ask(1, 1), ask(0, 0), ask(0, 3, missing_bytes=8)):
        assert b"upgrade cauchit-ref or JAX" in refusal


def call_handler(name, *arrays):
    result = jax.ShapeDtypeStruct(arrays[0].shape, arrays[0].dtype)
    return np.asarray(jax.ffi.ffi_call(_TARGET, result)(*arrays, name=name, indices=""))


PAIR = np.ones(2, np.float32)


@pytest.mark.parametrize(
    "call",
    [("cauchy.mode", PAIR), ("cauchy.cdf", PAIR), ("cauchit.link", np.int32(PAIR)),
     ("cauchit.change", PAIR, np.int32(PAIR)), ("cauchit.change", PAIR, PAIR.repeat(2))],
)  # fmt: skip
def test_a_call_that_does_not_fit_is_refused(call):
    with pytest.raises(Exception, match="no function of this name, or none that takes these"):
        call_handler(*call)


def test_xlas_threads_can_ask_the_oracle():
    point = np.array([[-5.507625169982144e-16], [-4.6151904838227506e-32], [0.902331720546177]])
    assert _kernels.stages("cauchy.cdf", *point) == 4
    with jax.enable_x64(True):
        got = call_handler("cauchy.cdf", point[0].repeat(1 << 16), *point[1:])
    assert (got == _kernels.FUNCTIONS["cauchy.cdf"](*point, None)).all()
