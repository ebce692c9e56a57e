"""Builds the firmware and the simulators, by running CMake and Ninja in the user's cache."""

from zqsig.toolchain.tools import jobs, require, run, version

__all__ = ["jobs", "require", "run", "version"]
