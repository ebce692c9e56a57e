// Stand-in for Vitis HLS's hls::stream, for synthesis by this flow only.
#pragma once

#include "hls_hooks.h"

namespace hls {

template <class T>
class stream {
 public:
  stream() = default;
  stream(const stream &) = delete;
  stream &operator=(const stream &) = delete;

  T read() {
    T word;
    __hls_read(this, &word, true);
    return word;
  }
  void read(T &word) { __hls_read(this, &word, true); }
  bool read_nb(T &word) { return __hls_read(this, &word, false); }
  void operator>>(T &word) { read(word); }
  bool empty() const { return !__hls_poll(this, true); }

  void write(const T &word) { __hls_write(this, &word, true); }
  bool write_nb(const T &word) { return __hls_write(this, &word, false); }
  void operator<<(const T &word) { write(word); }
  bool full() const { return !__hls_poll(this, false); }
};

}  // namespace hls
