"""Each chip's header, memory map, CMake settings and Python record, from one table."""
