// The C library's samplers, compiled into the testbenches as their models. Not for synthesis.
#pragma once

#define _Static_assert static_assert  // NOLINT(bugprone-reserved-identifier,cert-dcl*)

extern "C" {
#include "bliss/gauss.c"  // NOLINT(bugprone-suspicious-include)
}
