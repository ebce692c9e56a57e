"""The overlay under PYNQ, on a board or simulated. The names here are its public interface."""

from zqsig.overlay.commands import OUTPUT, command
from zqsig.overlay.counters import Counters
from zqsig.overlay.device import OverlayDevice, Result, open_overlay

__all__ = ["OUTPUT", "Counters", "OverlayDevice", "Result", "command", "open_overlay"]
