/* ZQ_NEON is 1 on a 32-bit Arm processor with NEON, such as the Cortex-A9, unless
 * ZQSIG_NO_ASSEMBLY is defined. C and assembly both include this file. */
#ifndef ZQ_NEON_H
#define ZQ_NEON_H

#if defined(__ARM_NEON) && defined(__ARMEL__) && defined(__ELF__) && !defined(ZQSIG_NO_ASSEMBLY)
#define ZQ_NEON 1
#else
#define ZQ_NEON 0
#endif

#endif
