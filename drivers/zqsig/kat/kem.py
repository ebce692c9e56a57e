"""The known-answer cases of ML-KEM and NewHope."""

from zqsig.core.algorithms import choose
from zqsig.device.base import Device
from zqsig.kat.case import Case
from zqsig.schemes.kem import Kem, MlKem


def run_case(scheme: Kem, device: Device, case: Case) -> str | None:
    return (_ml_kem if isinstance(scheme, MlKem) else _newhope)(scheme, device, case)


def _ml_kem(scheme: Kem, device: Device, case: Case) -> str | None:
    operations = {name: name for name in ("keygen", "encaps", "decaps")}
    operation = choose("op", case.get("op", str), operations)
    if operation == "keygen":
        keys = scheme.keygen(device, case.hex("d") + case.hex("z"))
        return case.compare(ek=keys.public_key, dk=keys.private_key)
    if operation == "encaps":
        secret, ciphertext = scheme.encapsulate(device, case.hex("ek"), case.hex("m"))
        return case.compare(c=ciphertext, k=secret)
    return case.compare(k=scheme.decapsulate(device, case.hex("dk"), case.hex("c")))


def _newhope(scheme: Kem, device: Device, case: Case) -> str | None:
    if case.get("version", str) != "1.1":
        raise ValueError(f"the case is for another version of {scheme.name}")
    keys = scheme.keygen(device, case.hex("keygen_random"))
    secret, ciphertext = scheme.encapsulate(device, keys.public_key, case.hex("encaps_random"))
    bit = case.get("bad_ct_bit", int)
    if not 0 <= bit < 8 * len(ciphertext):
        raise ValueError("bad_ct_bit is outside the ciphertext")
    spoilt = bytearray(ciphertext)
    spoilt[bit // 8] ^= 1 << bit % 8
    return (
        case.compare(pk=keys.public_key, sk=keys.private_key, ct=ciphertext, ss=secret)
        or case.compare(ss=scheme.decapsulate(device, keys.private_key, ciphertext))
        or case.compare(bad_ss=scheme.decapsulate(device, keys.private_key, bytes(spoilt)))
    )
