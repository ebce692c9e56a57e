"""ML-DSA's ring."""

from scripts.tables.c_text import array, header

Q = 8380417
ZETA = 1753  # FIPS 204's primitive 512th root of unity
MONTGOMERY = 2**32


def centred(value: int, q: int = Q) -> int:
    return (value + q // 2) % q - q // 2


def bit_reversed(value: int, n: int = 256) -> int:
    return int(f"{value:0{n.bit_length() - 1}b}"[::-1], 2)


def ntt_tables() -> str:
    twiddles = [centred(pow(ZETA, bit_reversed(i), Q) * MONTGOMERY) for i in range(256)]
    return header(
        "ZQ_MLDSA_NTT_TABLES_H",
        f"/* 1/q mod 2^32 */\n#define ZQ_MLDSA_Q_INVERSE {pow(Q, -1, MONTGOMERY)}U\n",
        "/* 2^64 / 256 mod q, centred */\n"
        f"#define ZQ_MLDSA_INVERSE_SCALE {centred(MONTGOMERY**2 * pow(256, -1, Q))}\n",
        array(
            f"{ZETA}^bitreverse(i) * 2^32 mod q, centred",
            "int32_t",
            "zq_mldsa_twiddles",
            twiddles,
            8,
        ),
    )
