/* The signing service. It knows a board only through board.h, and nothing of FreeRTOS. */
#ifndef ZQ_SERVICE_H
#define ZQ_SERVICE_H

/* Waits for one request and answers it. */
void zq_serve_request(void);

#endif
