"""A regular package, so that no installed one named `tests` hides it. PYNQ brings one."""
