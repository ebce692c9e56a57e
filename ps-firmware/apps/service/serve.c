#include "serve.h"

#include "link/link.h"
#include "service/service.h"

void zq_serve(void) {
  static const zq_server service = {zq_service_serve, zq_service_forget};
  zq_service_start();
  for (;;) zq_serve_request(&service);
}
