/* What a bare-metal program asks of the simulator: zq_service(service, address, count). */
#ifndef ZQ_SERVICES_H
#define ZQ_SERVICES_H

#define ZQ_SERVICE_EXIT 0
#define ZQ_SERVICE_READ 1
#define ZQ_SERVICE_WRITE 2

#endif
