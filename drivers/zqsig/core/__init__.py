"""What every layer uses: the C library, names and sizes, and the checks of arguments."""
