// Just enough to write the side channel's answers.
#pragma once

#include <string>

namespace zq {

inline std::string json_string(const std::string &text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter < ' ' ? ' ' : letter;
  }
  return result + '"';
}

inline void append(std::string &list, const std::string &item) {
  if (!list.empty()) list += ',';
  list += item;
}

inline void append(std::string &object, const std::string &name, const std::string &value) {
  append(object, json_string(name) + ':' + value);
}

}  // namespace zq
