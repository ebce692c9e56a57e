/* The service's end of the link. It knows a board only through board.h, and nothing of FreeRTOS. */
#ifndef ZQ_LINK_H
#define ZQ_LINK_H

/* Waits for one request and answers it. */
void zq_serve_request(void);

#endif
