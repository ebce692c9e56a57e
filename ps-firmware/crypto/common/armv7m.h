/* Which assembly this build has. C and assembly both include this file.
 *
 * ZQ_ARMV7M  A Cortex-M3 or later: the *_armv7m.S files.
 * ZQ_M4      One with the DSP extension, whose long multiplies take constant time: *_m4.S.
 * ZQ_M3      One without: *_m3.S.
 *
 * Each is 0 or 1, and defining ZQSIG_NO_ASSEMBLY makes all of them 0. No routine uses the FPU.
 * Byte strings may have any alignment; under -mno-unaligned-access they are moved byte by byte. */
#ifndef ZQ_ARMV7M_H
#define ZQ_ARMV7M_H

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && __ARM_ARCH_ISA_THUMB == 2 && \
    defined(__ARMEL__) && defined(__ELF__) && !defined(ZQSIG_NO_ASSEMBLY)
#define ZQ_ARMV7M 1
#else
#define ZQ_ARMV7M 0
#endif

#if ZQ_ARMV7M && defined(__ARM_FEATURE_DSP)
#define ZQ_M4 1
#define ZQ_M3 0
#else
#define ZQ_M4 0
#define ZQ_M3 ZQ_ARMV7M
#endif

#endif
