"""Lattice signatures on the Zynq. The names here are the whole public interface.

Each is imported on first use, so that the command can take charge of Ctrl-C before the slow part
of its start.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zqsig.device import Device as Device
    from zqsig.device import open_device as open_device
    from zqsig.errors import DeviceError as DeviceError
    from zqsig.errors import InvalidKey as InvalidKey
    from zqsig.errors import InvalidSignature as InvalidSignature
    from zqsig.errors import InvalidToken as InvalidToken
    from zqsig.errors import PoolEmpty as PoolEmpty
    from zqsig.errors import Refused as Refused
    from zqsig.errors import ZqsigError as ZqsigError
    from zqsig.kem_keys import KemPrivateKey as KemPrivateKey
    from zqsig.kem_keys import KemPublicKey as KemPublicKey
    from zqsig.keys import PrivateKey as PrivateKey
    from zqsig.keys import PublicKey as PublicKey
    from zqsig.loading import load_private_key as load_private_key
    from zqsig.loading import load_public_key as load_public_key
    from zqsig.names import DeviceName as DeviceName
    from zqsig.names import HashName as HashName
    from zqsig.names import KemName as KemName
    from zqsig.names import SchemeName as SchemeName
    from zqsig.online import OnlineSigner as OnlineSigner
    from zqsig.vault.client import Vault as Vault
    from zqsig.vault.tokens import Token as Token

    __version__: str

_MODULES = {
    "Device": "zqsig.device",
    "DeviceError": "zqsig.errors",
    "DeviceName": "zqsig.names",
    "HashName": "zqsig.names",
    "InvalidKey": "zqsig.errors",
    "InvalidSignature": "zqsig.errors",
    "InvalidToken": "zqsig.errors",
    "KemName": "zqsig.names",
    "KemPrivateKey": "zqsig.kem_keys",
    "KemPublicKey": "zqsig.kem_keys",
    "OnlineSigner": "zqsig.online",
    "PoolEmpty": "zqsig.errors",
    "PrivateKey": "zqsig.keys",
    "PublicKey": "zqsig.keys",
    "Refused": "zqsig.errors",
    "SchemeName": "zqsig.names",
    "Token": "zqsig.vault.tokens",
    "Vault": "zqsig.vault.client",
    "ZqsigError": "zqsig.errors",
    "load_private_key": "zqsig.loading",
    "load_public_key": "zqsig.loading",
    "open_device": "zqsig.device",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("zqsig")
    if name not in _MODULES:
        raise AttributeError(f"module 'zqsig' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__, "__version__"]
