/* The work of the image's one task. */
#ifndef ZQ_APPS_SERVICE_SERVE_H
#define ZQ_APPS_SERVICE_SERVE_H

/* It is called again if it returns. An image without the service has its own. */
void zq_serve(void);

#endif
