"""Lattice signatures on the Zynq. The names here are the whole public interface."""

from zqsig.device import Device, open_device
from zqsig.errors import DeviceError, InvalidKey, InvalidSignature, InvalidToken, PoolEmpty, Refused
from zqsig.kem_keys import KemPrivateKey, KemPublicKey
from zqsig.keys import PrivateKey, PublicKey
from zqsig.loading import load_private_key, load_public_key
from zqsig.online import OnlineSigner
from zqsig.vault.client import Vault
from zqsig.vault.tokens import Token

__all__ = [
    "Device",
    "DeviceError",
    "InvalidKey",
    "InvalidSignature",
    "InvalidToken",
    "KemPrivateKey",
    "KemPublicKey",
    "OnlineSigner",
    "PoolEmpty",
    "PrivateKey",
    "PublicKey",
    "Refused",
    "Token",
    "Vault",
    "load_private_key",
    "load_public_key",
    "open_device",
]
