"""Other people's figures, each with how far it can be trusted. None was reproduced here."""

from dataclasses import dataclass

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
    remark: str = ""
    is_software: bool = False

    @property
    def is_checked(self) -> bool:
        return self.source not in (_UNCHECKED, _SECOND_HAND, _RECALLED)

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
    Published(_LEVEL_2, "PALS", _UNCHECKED, "FPGA", (2.6, 16.2, 3.4), 103, lut=33_799),
    Published(
        _LEVEL_2, "H. Zhao et al.", _UNCHECKED, "FPGA", (3.9, 12.8, 4.2), 119, (32.8, 108, 35.3),
        remark="the clock is approximate",
    ),
    Published(
        _LEVEL_2, "C. Zhao et al.", _RECALLED, "FPGA", (4.2, 28.1, 4.4), 97, lut=30_000,
        remark="TCHES 2022",
    ),
    Published(
        _LEVEL_2, "Beckwith et al.", _RECALLED, "FPGA", (4.9, 29.9, 6.6), 116, lut=53_000,
        remark="2021",
    ),
    Published(
        _LEVEL_2, "Wang et al.", _SECOND_HAND, "Zynq-7000", (7.8, 52, 7.7), 159, lut=18_558,
        remark="2022",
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
    _pqm4("ml-dsa-65", (2516, 6193, 2416)),
    _pqm4("ml-dsa-87", (4276, 7947, 4193)),
    Published(
        "bliss-i", "Pöppelmann et al.", "from the authors' talk", "Spartan-6 LX25",
        microseconds=(None, 1e6 / 7958, 1e6 / 14_438), lut=7491,
        remark="2014; times from operations a second; the LUTs are the signer's, and the verifier "
        "takes 5,275 more; its random source, Trivium, has an 80-bit key",
    ),
    Published(
        "bliss-i", "Oder et al.", "from the paper", "Cortex-M4F", (367_900, 5930, 1000), 168,
        remark="2014; not constant-time", is_software=True,
    ),
)  # fmt: skip


def designs_of(scheme: str) -> list[Published]:
    return [design for design in DESIGNS if design.scheme == scheme]
