#include "handlers.h"

zq_outcome zq_serve_kem(zq_exchange *exchange) {
  (void)exchange;
  return ZQ_REFUSED_UNKNOWN;
}
