#include "bare/tracer.hpp"

#include <array>
#include <bit>
#include <fstream>

#include "arm/failure.hpp"
#include "arm/json.hpp"

namespace zq {

Tracer::Tracer(Core &core, const std::string &watch_file)
    : core_(core), watches_(core.code().content.size() / 2) {
  std::ifstream lines(watch_file);
  if (!lines) fail("cannot read " + watch_file);
  uint32_t address = 0;
  for (uint16_t registers = 0, condition = 0; lines >> address >> registers >> condition;) {
    watches_.at((address - core.code().address) / 2) = {true, false,
                                                        static_cast<uint8_t>(condition), registers};
  }
  core.step_with(*this);
}

void Tracer::begin(const std::string &name) {
  recording_ = !traces_.contains(name);
  trace_ = &traces_[name];
  next_event_ = trace_->events.begin();
  next_byte_ = 0;
  instruction_ = 0;
}

void Tracer::end() {
  if (trace_ != nullptr && !recording_ && next_event_ != trace_->events.end()) diverges();
  trace_ = nullptr;
}

void Tracer::step(uint32_t address) {
  if (trace_ == nullptr) return;
  instruction_ = address;
  Watch &watch = watches_[(address - core_.code().address) / 2];
  if (!watch.wanted) return;
  if (watch.condition != kAlways && !core_.condition_holds(watch.condition)) return;
  watch.reached |= !recording_;
  if (watch.registers == 0) observe(Kind::kOperand, 0);
  for (unsigned rest = watch.registers; rest != 0; rest &= rest - 1) {
    observe(Kind::kOperand, core_.general_register(std::countr_zero(rest)));
  }
}

void Tracer::observe(Kind kind, uint32_t value) {
  if (trace_ == nullptr) return;
  // A block's last instruction may be conditional, so a block is known by its address alone.
  const uint32_t instruction = kind == Kind::kBranch ? 0 : instruction_;
  if (recording_) return trace_->events.push_back({instruction, value});
  if (next_event_ == trace_->events.end()) return diverges();
  const Event expected = *next_event_++;
  ++compared_;
  if (expected.instruction != instruction) return diverges();
  if (expected.value == value) return;
  if (kind == Kind::kBranch) return diverges();
  leaks_.emplace(instruction_, kind);
}

void Tracer::diverges() {
  leaks_.emplace(instruction_, Kind::kBranch);
  trace_ = nullptr;
}

void Tracer::declassify(uint32_t address, uint32_t bytes, uint32_t caller) {
  if (trace_ == nullptr) return;
  std::vector<uint8_t> &kept = trace_->declassified;
  if (recording_) {
    kept.resize(next_byte_ + bytes);
    core_.read(address, {kept.data() + next_byte_, bytes});
    declassified_[caller] += bytes;
  }
  // Where and how much is declassified must not depend on a secret either.
  instruction_ = caller - 2;
  const size_t leaks_before = leaks_.size();
  observe(Kind::kAddress, address);
  observe(Kind::kAddress, bytes);
  if (leaks_.size() != leaks_before || next_byte_ + bytes > kept.size()) trace_ = nullptr;
  if (trace_ != nullptr && !recording_) core_.write(address, {kept.data() + next_byte_, bytes});
  next_byte_ += bytes;
}

std::string Tracer::report() const {
  constexpr std::array kKindNames{"branch", "address", "operand"};
  std::string leaks;
  for (const auto &[address, kind] : leaks_) {
    const std::string name = json_string(kKindNames[static_cast<size_t>(kind)]);
    append(leaks, '[' + std::to_string(address) + ',' + name + ']');
  }
  std::string reached;
  for (size_t i = 0; i < watches_.size(); ++i) {
    if (watches_[i].reached) append(reached, std::to_string(core_.code().address + 2 * i));
  }
  std::string marks;
  for (const auto &[caller, bytes] : declassified_) {
    append(marks, '[' + std::to_string(caller) + ',' + std::to_string(bytes) + ']');
  }
  std::string fields;
  append(fields, "compared", std::to_string(compared_));
  append(fields, "leaks", '[' + leaks + ']');
  append(fields, "reached", '[' + reached + ']');
  append(fields, "declassified", '[' + marks + ']');
  return fields;
}

}  // namespace zq
