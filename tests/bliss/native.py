"""Builds the BLISS code by itself, as it is or with a planted fault, and calls it."""

import ctypes
import tempfile
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path

import numpy as np

from tests.bliss.model import HASHES, N
from tests.support import builds
from tests.support.paths import CRYPTO

SAMPLERS = ["constant-time", "bernoulli", "knuth-yao", "cdt"]
SAMPLERS += [f"ziggurat-{size}" for size in (128, 256, 512)]
OK, INVALID_SIGNATURE, BAD_KEY = 0x5A, 0x10, 0x21


def load(*fault):
    """A fault is a file of crypto/bliss, some text in it, and what replaces that."""
    tree = builds.plain("gcc -O3 -fPIC", "BLISS")
    libraries = ["bliss_probe", "-Wl,--whole-archive", "zqsig", "-Wl,--no-whole-archive"]
    options = ["-shared", "-Wl,-Bsymbolic", "-Wl,--allow-multiple-definition"]  # the first counts
    with tempfile.TemporaryDirectory() as scratch:
        faulty = []
        if fault:
            file, old, new = fault
            text = (CRYPTO / "bliss" / file).read_text()
            assert old in text
            faulty = [Path(scratch) / file]
            faulty[0].write_text(text.replace(old, new))
        built = tree.link("bliss.so", faulty, libraries, link_flags=options)
    return ctypes.CDLL(str(built))


class _Settings(ctypes.Structure):
    _fields_ = (
        *(("set", c_int), ("variant", c_int), ("sampler", c_void_p), ("accel", c_void_p)),
        *(("workspace", c_void_p), ("workspace_bytes", c_size_t)),
    )


class _Message(ctypes.Structure):
    _fields_ = (("form", c_int), ("hash", c_int), ("data", c_char_p), ("data_bytes", c_size_t))


def _sized(data):
    return data, c_size_t(len(data))


def _message(hash_name, data, is_digest):
    return byref(_Message(is_digest, HASHES[hash_name], data, len(data)))


class Bliss:
    """The library, for one set and one sampler."""

    def __init__(self, library, chosen, sampler="constant-time"):
        self.library, self.set, self.sampler = library, chosen, SAMPLERS.index(sampler)
        for name in ("zqsig_bliss_leaky_sampler", "zq_bliss_find_params", "zq_gauss_table_of"):
            getattr(library, name).restype = c_void_p
        for name in ("accepts", "decode", "invert", "indices", "is_short"):
            getattr(library, f"zq_bliss_{name}").restype = ctypes.c_bool
        self.workspace, self.scratch, self.job = ((c_uint64 * 896)() for _ in range(3))
        leaky = library.zqsig_bliss_leaky_sampler(self.sampler)
        address = ctypes.addressof(self.workspace)
        self.settings = byref(_Settings(chosen.number, 0, leaky, None, address, 8 * 896))
        self.params = c_void_p(library.zq_bliss_find_params(chosen.number))
        assert library.zq_bliss_open_job(self.job, self.settings, c_size_t(7)) == OK

    def keygen(self, seed=bytes(32)):
        sizes = 933, 926 + 128 * self.set.secret_bits
        public, private = map(ctypes.create_string_buffer, sizes)
        arguments = *_sized(public), *_sized(private), seed
        assert self.library.zqsig_bliss_keygen(self.settings, *arguments) == OK
        return public.raw, private.raw

    def public_key(self, key):
        """The key, or the status of a failure."""
        public = ctypes.create_string_buffer(933)
        status = self.library.zqsig_bliss_public_key(self.settings, *_sized(public), *_sized(key))
        return public.raw if status == OK else status

    def sign(self, key, message, hash_name="shake256", random=bytes(32), is_digest=False):
        out = ctypes.create_string_buffer(self.set.max_signature_bytes)
        size, attempts = c_size_t(), c_uint32()
        inputs = *_sized(key), _message(hash_name, message, is_digest), random
        arguments = *_sized(out), byref(size), *inputs, byref(attempts)
        assert self.library.zqsig_bliss_sign(self.settings, *arguments) == OK
        return out.raw[: size.value], attempts.value

    def verify(self, key, signature, message, hash_name="shake256", is_digest=False):
        arguments = *_sized(signature), *_sized(key), _message(hash_name, message, is_digest)
        return self.library.zqsig_bliss_verify(self.settings, *arguments)

    def mask(self, seed, attempt):
        y = np.zeros((2, N), np.int16)
        assert self.library.zq_bliss_mask(self.job, y.ctypes, seed, attempt, self.scratch) == OK
        return y

    def sample_from(self, data):
        return self.library.sample_from(self.sampler, self.set.index, *_sized(data))

    def accepts(self, v_squared, z_dot_v, uniform):
        return self.library.zq_bliss_accepts(self.params, v_squared, z_dot_v, c_uint64(2 * uniform))

    def encode(self, z1, z2, indices):
        out = ctypes.create_string_buffer(self.set.max_signature_bytes)
        arrays = [np.array(values, np.int16) for values in (z1, z2, indices)]
        size = self.library.zq_bliss_encode(self.params, out, *(array.ctypes for array in arrays))
        assert not any(out.raw[size:])
        return out.raw[:size]

    def decode(self, signature):
        """z1, z2 and the indices, or None."""
        arrays = [np.zeros(size, np.int16) for size in (N, N, self.set.level.kappa)]
        outputs = [array.ctypes for array in arrays]
        is_valid = self.library.zq_bliss_decode(self.params, *outputs, *_sized(signature))
        return [array.tolist() for array in arrays] if is_valid else None

    def sparse_product(self, pair, indices):
        arrays = [np.array(values, np.int16) for values in (np.zeros((2, N)), pair, indices)]
        self.library.zq_bliss_sparse_product(self.job, *(array.ctypes for array in arrays))
        return arrays[0].astype(int)
