/* The numbers of the protocol in docs/protocol.md. Once released, none of them changes. */
#ifndef ZQ_PROTOCOL_H
#define ZQ_PROTOCOL_H

enum {
  ZQ_PROTOCOL_VERSION = 1,
  ZQ_MAX_PAYLOAD_BYTES = 12288,
  ZQ_SILENCE_MS = 500, /* a pause this long abandons a frame */
  ZQ_REPLY = 0x80      /* added to the request's kind */
};

typedef enum {
  ZQ_REQUEST_HELLO = 0x00,
  ZQ_REQUEST_RELEASE = 0x01,

  ZQ_REQUEST_HASH_START = 0x08,
  ZQ_REQUEST_HASH_UPDATE = 0x09,
  ZQ_REQUEST_HASH_SQUEEZE = 0x0A,
  ZQ_REQUEST_HASH_FINISH = 0x0B,

  ZQ_REQUEST_KEYGEN = 0x10,
  ZQ_REQUEST_SIGN = 0x11,
  ZQ_REQUEST_VERIFY = 0x12,
  ZQ_REQUEST_MU_START = 0x13,
  ZQ_REQUEST_MU_UPDATE = 0x14,
  ZQ_REQUEST_MU_FINISH = 0x15,
  ZQ_REQUEST_PREPARE_PRIVATE = 0x16,
  ZQ_REQUEST_PREPARE_PUBLIC = 0x17,
  ZQ_REQUEST_SIGN_PREPARED = 0x18,
  ZQ_REQUEST_VERIFY_PREPARED = 0x19,
  ZQ_REQUEST_PUBLIC_KEY = 0x1A,
  ZQ_REQUEST_PRIMITIVE = 0x1B,

  ZQ_REQUEST_ONLINE_OPEN = 0x20,
  ZQ_REQUEST_ONLINE_COMMIT = 0x21,
  ZQ_REQUEST_ONLINE_SIGN = 0x22,

  ZQ_REQUEST_BLISS_KEYGEN = 0x30,
  ZQ_REQUEST_BLISS_SIGN = 0x31,
  ZQ_REQUEST_BLISS_VERIFY = 0x32,
  ZQ_REQUEST_BLISS_PUBLIC_KEY = 0x33,
  ZQ_REQUEST_BLISS_PRIMITIVE = 0x34,
} zq_request;

/* A reply opens with a zqsig_status, or with one of these if the library was never reached. */
typedef enum {
  ZQ_REFUSED_DAMAGED = 0x80,
  ZQ_REFUSED_VERSION = 0x81,
  ZQ_REFUSED_TOO_LONG = 0x82,
  ZQ_REFUSED_UNKNOWN = 0x83,
  ZQ_REFUSED_MALFORMED = 0x84,
  ZQ_REFUSED_OUT_OF_ORDER = 0x85
} zq_refusal;

typedef unsigned zq_outcome; /* a zqsig_status or a zq_refusal */

#endif
