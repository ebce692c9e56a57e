"""GLP-I's ring, and its global constant."""

from scripts.tables.c_text import array, header

P = 8383489
N = 512
PSI = 42205  # a primitive 1024th root of unity

# The scheme's global constant, from lattisigns512 (public domain), which does not say how it was
# drawn: a(PSI^(2i + 1)) for each i, in six hex digits.
_A = """
26d9301d5bf037fd804c50d102d69b32ab8b3724b505ca2530cb3f2d5ab854f25c19a02d46f0f36b559c4ab20b192a3a
0ab8e773704f3c73d31e0cc23c29a7257c342f65fb1de41e1aec8a4ce4d13bcf02557ebb340b207e12a2535e42795c93
2645546b365708fd4a6ab7c44a2e9e095f4c672b2c084e8338b04631e38e10bd493cbe542add49359b36083243718d45
7debc5515a6e6468ff1bcb43425ab05534af30b3dd05b7794845822be14c424d5238089207030f5126893323c53056f9
271571049d740aa8a2640cd64611451f50f6191c767583f825629e12c1a426085a6132ce2a6bfc4d98c622fb7354c350
28731c3c12067282ab480b8a1e314f3bcee73d2de92dde771e55c656d45404c608602b6d3e9dc96aab14209c2861828d
31fb1312b2470ea2aa22068729ab991635e12e80ae2545ef399b055ef37e64c8e07dfa9f607d0e081d1b60128e5e1754
464fc6668de00a34647b05fe2232550901df46e6b5071a156c44e45889c62d24531d47a90ba1cc2f397c324c28040c33
07341e7bf464783037431b6c0d70fe1586f56ed75c1d157e0022fd7da3950f56e31611f10280c024b9a12bb0652753e2
14448a4c85834bf15426719c1176dc6866b37899b13dfa220d66b37211643a4d805c145432630c03fbdd228a0f1f7d89
513f9d27cdd12dc3fb65b77c472973515fe6463be06977d2262adf308a1b0b0c362846e8441c4008a6ae3897bc459e98
430a48405fab5adf92319d825edb0e0937ab385bac650aa545e0cd09f65633153b3fdc6c51217a65a84b53c6a707f031
73504a073de64209fe276f1a5d806859e8cd4593f2556e1d6c7a913e09d934b40373be3d38cae547c47f68e4146dbb7c
2a91827b68087756077699f353089b0ebe587f6a7e2f978b09744a5058c115fd70285d9a3a61420edcdd155625432e69
05c3d739961408cb830b3c61215e5d37e22029139e1d9e126ce5872e6dad6e092630bf5544e5f0243b7b7ddd7e27bc28
22b4900727430a034845b97e4c020d66b60b045ae356248b5a33333bcb9065371a2887765b546d74aa7c7e4259276e34
3cdd7911c280574e5b05fa666148c473b4534bc2fd1e5aa663c50a5b6f6d49d6a025e7dc39379f131a795a44bf3d1310
69c1095ec8624f331f54ece817d22c20f71c58ca8204158f0ca15403134e7b771d04fc823fa735097a37151d0b71be5d
09f8fb3a8ae92ef5096e7e000e71d12acbc7733c9c2776b84e7c4d3b5c2f50a8f052a56656bba12451ce02f7a30db49e
1b8cd5390a5a3418eb3fb3b076fbdc7b73c60d1aa97f579b611ea563ea7a1fc880624edc72f4f3049f8e4fa0e457064a
089cf556d7d533e2b00578de482a7d1a564559c9051109e2190a761e73db42dd4826a0c409cda95f424b0cbb9939054f
622ecb63b7a42999fb4336fc7fb07b6ca6c85b68d774373502475001ebe03d950a5e39923b90fe4dadc039cb773db6ee
08772b1cecc24e87791c97d07d5cb85a22e03e61a660dec76113115e019a059dad10fcc36be9c37b19ea37cbfa226619
3451e2471c473b9ed35667cc704d5125ceca14720811fe3b6aba80616b5c1a95bc0802911f15c83502533a38e43bfd52
4ecd1f07f4b9675ef71eab1a00f48213216a2a98e66701b961e52b4355333ce6864add2336210934d5705103b7226747
08a65e69fab06c75bb2d9e551df69a36eb906840c1013a602f425b67fa776b9a623e214b594767411cb440084e7fb586
55d6a24e94fe30be0268f8012283a96eeb5102c79777eb3b58edcc3f21472cb1fa0268005618f52e0ca729946e52c8b4
59959817356d2c68753f12c23b9fe627b52e33045d68138d1c430c62ac731ea76631ffbd52ecf63d874a12cef06696df
5ebaf663904701d807042e983eb752528c39795c500a0abf0790744cbddf28edc727bd090b1f04740b6148732f6bfcdb
12e1f4763ad92b0dbc4c59387f043e5bfa7e018ed66d4f1242e71314fd4a17f2af461e3055216d1b1cf86850ce3e4cf6
4cec67034b3c0ace833c8db147909a55ff6f39734e7e1ac7257d434c2d3b29021906c7231083356ba9f642b326636e88
1e0ac661a54d66401e3983f2396c5a013e7259a7e959863b3cc6be56b6c55bd10c64eca607836f0fb37b540c38396b42
"""
A_VALUES = [int(row[i : i + 6], 16) for row in _A.split() for i in range(0, len(row), 6)]

_REVERSED = [int(f"{i:09b}"[::-1], 2) for i in range(N)]
TWIDDLES = [pow(PSI, exponent, P) for exponent in _REVERSED]
INVERSE_TWIDDLES = [pow(twiddle, -1, P) for twiddle in TWIDDLES]
# In the transform's order, and with the factor that its inverse leaves out.
SCALED_A = [A_VALUES[i] * pow(N, -1, P) % P for i in _REVERSED]


def with_quotients(factors: list[int]) -> list[int]:
    """Each factor centred, and then each of those times 2^32 / P."""
    values = [(factor + P // 2) % P - P // 2 for factor in factors]
    return values + [(value * 2**32 + P // 2) // P for value in values]


def twiddles_by_lane(twiddles: list[int]) -> list[int]:
    """The first 64 as they are. The last three layers give each lane a run of 8 coefficients."""
    return twiddles[:64] + [
        twiddles[(64 + 8 * block + lane) * count + i]
        for block in range(8)
        for count in (1, 2, 4)
        for i in range(count)
        for lane in range(8)
    ]


def transposed(values: list[int]) -> list[int]:
    """Each block of 64 as a matrix of 8 by 8."""
    return [values[i // 64 * 64 + i % 8 * 8 + i // 8 % 8] for i in range(N)]


def glp_table(comment: str, name: str, factors: list[int]) -> str:
    comment += ", centred; then each times 2^32 / p"
    return array(comment, "int32_t", f"zq_glp_{name}", with_quotients(factors), 7)


def glp_tables() -> str:
    return header(
        "ZQ_GLP_RING_TABLES_H",
        glp_table(f"{PSI}^bitreverse(i) mod p", "twiddles", TWIDDLES),
        glp_table("The transform of a / 512", "a", SCALED_A),
    )


def glp_avx2_tables() -> str:
    forward, inverse = map(twiddles_by_lane, (TWIDDLES, INVERSE_TWIDDLES))
    return header(
        "ZQ_GLP_RING_AVX2_TABLES_H",
        glp_table("The twiddles, by lane from entry 64 on", "avx2_twiddles", forward),
        glp_table("Their inverses", "avx2_inverse_twiddles", inverse),
        glp_table("The transform of a / 512, by lane", "avx2_a", transposed(SCALED_A)),
    )
