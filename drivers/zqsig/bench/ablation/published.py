"""Other people's figures, each with how far it can be trusted. None was reproduced here."""

from dataclasses import dataclass

_READ = "from the paper"
_UNCHECKED = "as quoted, not checked against the paper"
_SECOND_HAND = "second-hand, not checked against the paper"
_RECALLED = "from memory, not checked against the paper"
_LOGS = "from the authors' benchmark logs"

_OPERATIONS = ("keygen", "sign", "verify")
Triple = tuple[float | None, float | None, float | None]  # by operation; signing is a mean
_NONE: Triple = (None, None, None)


@dataclass(frozen=True)
class Published:
    scheme: str
    name: str
    source: str
    platform: str = ""
    kilocycles: Triple = _NONE
    mhz: float | None = None
    microseconds: Triple = _NONE  # where the time itself is given
    lut: int | None = None
    others: tuple[int, int, float] | None = None  # flip-flops, DSPs and block RAMs of 36 kbit
    remark: str = ""
    is_software: bool = False

    @property
    def is_checked(self) -> bool:
        return self.source not in (_UNCHECKED, _SECOND_HAND, _RECALLED)

    @property
    def area(self) -> dict[str, float]:
        """Empty unless all of it is known."""
        if self.lut is None or self.others is None:
            return {}
        return dict(zip(("lut", "ff", "dsp", "bram36"), (self.lut, *self.others), strict=True))

    def cycles(self, operation: str) -> float | None:
        thousands = self.kilocycles[_OPERATIONS.index(operation)]
        return None if thousands is None else round(1000 * thousands)

    def us(self, operation: str) -> float | None:
        given, cycles = self.microseconds[_OPERATIONS.index(operation)], self.cycles(operation)
        return cycles / self.mhz if given is None and cycles and self.mhz else given


def _pqm4(scheme: str, kilocycles: Triple) -> Published:
    remark = "m4f, June 2026"
    return Published(
        scheme, "pqm4", _LOGS, "Cortex-M4", kilocycles, remark=remark, is_software=True
    )


_LEVEL_2 = "ml-dsa-44"

DESIGNS = (
    Published(
        _LEVEL_2, "H. Zhao et al.", _SECOND_HAND, "FPGA", (3.9, 12.8, 4.2), 119,
        lut=30_304, others=(13_559, 16, 28), remark="HOST 2024",
    ),
    Published(
        _LEVEL_2, "PALS", _READ, "FPGA", (2.6, 16.2, 3.4), 103, (24.9, 157.2, 33.3),
        lut=33_799, others=(14_033, 40, 16), remark="2025",
    ),
    Published(
        _LEVEL_2, "LightHD", _READ, "XC7A200T", (4.2, 41.4, 5.5), 212.8,
        lut=20_623, others=(13_854, 8, 12),
        remark="Ni et al., IEEE TC 2026; 178.6 MHz at speed grade -2",
    ),
    Published(
        _LEVEL_2, "C. Zhao et al.", _SECOND_HAND, "FPGA", (4.2, 28.1, 4.4), 96.9,
        lut=29_998, others=(10_366, 10, 11), remark="TCHES 2022",
    ),
    Published(
        _LEVEL_2, "Wu et al.", _SECOND_HAND, "FPGA", (5.3, 33.5, 4.9), 114.6,
        lut=20_621, others=(8104, 8, 16), remark="ACISP 2024; this level only",
    ),
    Published(
        _LEVEL_2, "Cui et al.", _SECOND_HAND, "FPGA", (4.8, 28.8, 5.2), 191,
        lut=52_888, others=(31_213, 38, 11), remark="IEEE TC 2025",
    ),
    Published(
        _LEVEL_2, "Beckwith et al.", _RECALLED, "FPGA", (4.9, 29.9, 6.6), 116, lut=53_000,
        remark="2021",
    ),
    Published(
        _LEVEL_2, "Wang et al.", _SECOND_HAND, "Zynq-7000", (7.8, 52, 7.7), 159,
        lut=18_558, others=(7342, 10, 17), remark="TVLSI 2022; this level only",
    ),
    Published(
        _LEVEL_2, "Land et al.", _RECALLED, "FPGA", (18.8, 76.6, 19.7), 163, lut=27_400,
        remark="2021",
    ),
    Published(
        _LEVEL_2, "Mao et al.", _UNCHECKED, "XC7Z020", microseconds=(1100, 5900, 1100), lut=13_128,
        remark="CPU and logic together",
    ),
    Published(
        _LEVEL_2, "An all-HLS design", _UNCHECKED, "FPGA", microseconds=(2000, 14_200, 2500),
        remark="65,000 to 91,000 LUTs",
    ),
    _pqm4(_LEVEL_2, (1426, 3943, 1422)),
    Published(
        _LEVEL_2, "Huang et al.", _SECOND_HAND, "Cortex-M3", (1739, 5582, 1648),
        remark="2024, round-3 Dilithium", is_software=True,
    ),
    Published("ml-dsa-65", "H. Zhao et al.", _SECOND_HAND, "FPGA", (6.5, 21.4, 6.9)),
    Published("ml-dsa-65", "PALS", _READ, "FPGA", (4.1, 27.0, 5.0)),
    Published("ml-dsa-65", "LightHD", _READ, "XC7A200T", (6.4, 68.6, 8.2)),
    _pqm4("ml-dsa-65", (2516, 6193, 2416)),
    Published("ml-dsa-87", "H. Zhao et al.", _SECOND_HAND, "FPGA", (10.9, 27.6, 11.5)),
    Published("ml-dsa-87", "PALS", _READ, "FPGA", (6.5, 32.1, 7.8)),
    Published("ml-dsa-87", "LightHD", _READ, "XC7A200T", (10.6, 82.9, 12.4)),
    _pqm4("ml-dsa-87", (4276, 7947, 4193)),
    Published(
        "bliss-i", "Pöppelmann et al.", "from the authors' talk", "Spartan-6 LX25",
        microseconds=(None, 1e6 / 7958, 1e6 / 14_438), lut=7491,
        remark="2014; times from operations a second; the LUTs are the signer's, and the verifier "
        "takes 5,275 more; its random source, Trivium, has an 80-bit key",
    ),
    Published(
        "bliss-i", "Oder et al.", _READ, "Cortex-M4F", (367_900, 5930, 1000), 168,
        remark="2014; not constant-time", is_software=True,
    ),
)  # fmt: skip


def designs_of(scheme: str) -> list[Published]:
    return [design for design in DESIGNS if design.scheme == scheme]
