#ifndef IMAGE_H
#define IMAGE_H

#include "zqsig/stream.h"

/* The last has no scheme. test_images.py writes them, and their one workspace. */
extern const zqsig_stream_setup setups[];

#endif
