// The guided cumulative table of Poeppelmann, Ducas and Gueneysu, for set I. It is NOT
// CONSTANT-TIME, and is in no overlay: it is here to be compared with gauss.cpp.
#pragma once

#include <ap_int.h>
#include <hls_stream.h>

// Gives the samples of the C library's `cdt` on the same bytes.
void zq_guided_cdt(hls::stream<ap_uint<8>> &in, hls::stream<ap_int<13>> &out);
