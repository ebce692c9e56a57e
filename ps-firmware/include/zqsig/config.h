/* What a build contains. Define any of these as 0 when compiling the library; no type or size
 * depends on them. Choosing at run time what was left out gives ZQSIG_NOT_BUILT. */
#ifndef ZQSIG_CONFIG_H
#define ZQSIG_CONFIG_H

/* Key generation and signing. Without them the library only verifies. */
#ifndef ZQSIG_WITH_SIGNING
#define ZQSIG_WITH_SIGNING 1
#endif

/* The programmable logic. */
#ifndef ZQSIG_WITH_ACCEL
#define ZQSIG_WITH_ACCEL 1
#endif

/* The variants. Hashes have tuned code in every build, and plain C beside it with the second. */
#ifndef ZQSIG_WITH_DEFAULT
#define ZQSIG_WITH_DEFAULT 1
#endif
#ifndef ZQSIG_WITH_PORTABLE
#define ZQSIG_WITH_PORTABLE 1
#endif
#ifndef ZQSIG_WITH_SMALL
#define ZQSIG_WITH_SMALL 1
#endif

/* The signature schemes, and the streaming verifiers. A scheme that is left out has no functions.
 */
#ifndef ZQSIG_WITH_MLDSA
#define ZQSIG_WITH_MLDSA 1
#endif
#ifndef ZQSIG_WITH_BLISS
#define ZQSIG_WITH_BLISS 1
#endif
#ifndef ZQSIG_WITH_GLP
#define ZQSIG_WITH_GLP 1
#endif
#ifndef ZQSIG_WITH_STREAM
#define ZQSIG_WITH_STREAM 1
#endif

/* The schemes of kem.h. They share its functions, so a firmware links all that were built. */
#ifndef ZQSIG_WITH_MLKEM
#define ZQSIG_WITH_MLKEM 1
#endif
#ifndef ZQSIG_WITH_NEWHOPE
#define ZQSIG_WITH_NEWHOPE 1
#endif

/* BLISS's published samplers, which leak the key. A firmware links them only if it calls
 * zqsig_bliss_leaky_sampler, which is absent without this. */
#ifndef ZQSIG_WITH_LEAKY
#define ZQSIG_WITH_LEAKY 1
#endif

/* What `zqsig bench` needs to time a scheme's building blocks. */
#ifndef ZQSIG_WITH_BENCH
#define ZQSIG_WITH_BENCH 0
#endif

/* The streaming verifiers of Rainbow and GeMSS, which are broken. Define it as 1 to have them. */
#ifndef ZQSIG_WITH_BROKEN
#define ZQSIG_WITH_BROKEN 0
#endif

#endif
