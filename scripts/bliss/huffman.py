"""strongSwan's Huffman codes for the pair (|z1| >> 8, z2)."""

# A row is one value of |z1| >> 8, and its columns are z2 in increasing order. "+j" is the set's
# prefix, followed by j in a fixed number of bits.
_CODES = {
    "I": (
        "11001011",
        4,
        """
        11000 0 1101
        1100100 10 110011
        +1 111 +0
        +3 11001010 +2
        +6 +4 +5
        +9 +7 +8
        +12 +10 +11
        +15 +13 +14
        """,
    ),
    "III": (
        "0011101010010",
        5,
        """
        +8 001110111 011 1 010 001110110 +7
        +14 001110101000 00101 000 00100 00111010111 +13
        +16 +0 0011100 00110 001111 0011101010011 +15
        +21 +5 00111010110 001110100 00111010101 +4 +20
        +25 +12 +3 +1 +2 +11 +24
        +29 +19 +10 +6 +9 +18 +28
        +31 +27 +23 +17 +22 +26 +30
        """,
    ),
    "IV": (
        "0100101010",
        6,
        """
        +30 +13 +0 01001000 1110 001 10 000 0111 1111011 11110101101 +12 +29
        +34 +15 +2 010010011 010000 0110 110 0101 11111 010010010 +1 +14 +33
        +38 +22 +9 01001010110 11110100 111100 010001 010011 01001011 1111010111 +8 +21 +37
        +49 +32 +17 +5 11110101100 0100101001 111101010 0100101000 01001010111 +4 +16 +31 +48
        +55 +43 +28 +19 +11 +7 +3 +6 +10 +18 +27 +42 +54
        +59 +53 +45 +36 +26 +24 +20 +23 +25 +35 +44 +52 +58
        +63 +61 +57 +51 +47 +41 +39 +40 +46 +50 +56 +60 +62
        """,
    ),
}


def codewords(name: str) -> dict[tuple[int, int], str]:
    """The bits for each (|z1| >> 8, z2) of the level with this name."""
    prefix, width, table = _CODES[name]
    return {
        (high, column - len(row) // 2): f"{prefix}{int(word):0{width}b}" if "+" in word else word
        for high, row in enumerate(line.split() for line in table.strip().splitlines())
        for column, word in enumerate(row)
    }
