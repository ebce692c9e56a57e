/* The portable C that the assembly replaces, for the same core. */
#define ZQSIG_NO_ASSEMBLY

// NOLINTBEGIN(bugprone-suspicious-include): they must be compiled under the macro above
#include "hash/keccak.c"
// NOLINTEND(bugprone-suspicious-include)
