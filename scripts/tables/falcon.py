"""Falcon's ring."""

from scripts.tables.c_text import array, header


def falcon_tables() -> str:
    roots = [pow(7, int(f"{i:010b}"[::-1], 2), 12289) for i in range(1024)]
    comment = "7^bitreverse(i) mod 12289. The first half serves n = 512."
    return header("ZQ_FALCON_TABLES_H", array(comment, "int16_t", "zq_falcon_roots", roots, 12))
