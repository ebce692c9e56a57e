/* The accelerator as the schemes see it. A driver supplies one (see driver.h).
 * Wherever a call takes a zqsig_accel, NULL means software only. */
#ifndef ZQSIG_ACCEL_H
#define ZQSIG_ACCEL_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zqsig_accel zqsig_accel;

/* What goes to the logic. All but FULL work call by call, and may be combined. */
enum {
  ZQSIG_OFFLOAD_NONE = 0,
  ZQSIG_OFFLOAD_NTT = 0x01,    /* transforms and pointwise products */
  ZQSIG_OFFLOAD_KECCAK = 0x02, /* every SHA-3 and SHAKE permutation */
  ZQSIG_OFFLOAD_GAUSS = 0x04,  /* the constant-time Gaussian sampler of BLISS */
  ZQSIG_OFFLOAD_FULL = 0xFF    /* whole operations, with the polynomials kept in the logic */
};

/* Software only, as NULL is, but with SHA-3 and SHAKE in plain C and not in tuned code. */
zqsig_accel *zqsig_accel_portable(void);

#ifdef __cplusplus
}
#endif
#endif
