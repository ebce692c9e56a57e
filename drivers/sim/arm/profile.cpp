#include "arm/profile.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "arm/json.hpp"

namespace zq {

Profile::Profile(const Elf &firmware) : functions_{{0, UINT32_MAX, "(unnamed)"}} {
  for (const auto &[address, name] : firmware.functions()) {
    functions_.back().bytes = address - functions_.back().address;
    // The compiler names its specialised copies `name.constprop.0` and the like.
    functions_.push_back({address, UINT32_MAX - address, name.substr(0, name.find('.'))});
  }
  current_ = functions_.data();
}

void Profile::begin(uint64_t total) {
  for (Function &function : functions_) function.cost = function.calls = 0;
  total_ = total;
}

Profile::Function &Profile::function_at(uint32_t address) {
  return *(std::ranges::upper_bound(functions_, address, {}, &Function::address) - 1);
}

std::string Profile::end(uint64_t total) {
  current_->cost += total - total_;
  std::map<std::string, std::pair<uint64_t, uint64_t>> by_name;
  for (const Function &function : functions_) {
    if (function.cost == 0) continue;
    by_name[function.name].first += function.cost;
    by_name[function.name].second += function.calls;
  }
  std::string fields;
  for (const auto &[name, sums] : by_name) {
    append(fields, name,
           '[' + std::to_string(sums.first) + ',' + std::to_string(sums.second) + ']');
  }
  return '{' + fields + '}';
}

}  // namespace zq
