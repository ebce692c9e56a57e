/* The service's end of the link. It knows a board only through board.h, and nothing of FreeRTOS. */
#ifndef ZQ_LINK_H
#define ZQ_LINK_H

/* Answers one frame, or returns after ZQ_SILENCE_MS without a byte. Call it for ever. */
void zq_serve_request(void);

#endif
