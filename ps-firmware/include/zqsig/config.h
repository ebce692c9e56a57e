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

/* The schemes of kem.h. They share its functions, so a firmware links all that were built. */
#ifndef ZQSIG_WITH_MLKEM
#define ZQSIG_WITH_MLKEM 1
#endif
#ifndef ZQSIG_WITH_NEWHOPE
#define ZQSIG_WITH_NEWHOPE 1
#endif

/* The streaming verifiers of Rainbow and GeMSS, which are broken. Define it as 1 to have them. */
#ifndef ZQSIG_WITH_BROKEN
#define ZQSIG_WITH_BROKEN 0
#endif

#endif
