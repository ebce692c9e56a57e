from tests.armv7m.fixtures import byte_core, chance, core

__all__ = ["byte_core", "chance", "core"]
