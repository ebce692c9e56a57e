/* The release of the library. */
#ifndef ZQSIG_VERSION_H
#define ZQSIG_VERSION_H

#define ZQSIG_VERSION "0.1.0"

/* 10000 * major + 100 * minor + patch, for #if. */
#define ZQSIG_VERSION_NUMBER 100

#endif
