// Stand-in for Vitis HLS's ap_int and ap_uint, for synthesis by this flow only.
// It gives every operation the width, sign and value that Xilinx's header gives it.
#pragma once

#include "ap_bits.h"
#include "ap_operators.h"
