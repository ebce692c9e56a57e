"""Lattice signatures on the Zynq. The names here are the whole public interface."""

from zqsig.device import Device, open_device
from zqsig.errors import DeviceError, InvalidKey, InvalidSignature, PoolEmpty
from zqsig.kem_keys import KemPrivateKey, KemPublicKey
from zqsig.keys import PrivateKey, PublicKey
from zqsig.loading import load_private_key, load_public_key
from zqsig.online import OnlineSigner

__all__ = [
    "Device",
    "DeviceError",
    "InvalidKey",
    "InvalidSignature",
    "KemPrivateKey",
    "KemPublicKey",
    "OnlineSigner",
    "PoolEmpty",
    "PrivateKey",
    "PublicKey",
    "load_private_key",
    "load_public_key",
    "open_device",
]
