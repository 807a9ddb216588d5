// What a vector function is to the rest of the core: one instruction of the vector pipe, with a few
// spans of UB and a time.
#pragma once

#include <optional>
#include <vector>

#include "kernels/emulator/registers/access_log.h"
#include "kernels/emulator/registers/function.h"
#include "kernels/emulator/registers/unit.h"

namespace tiletune::emu {

struct FunctionEffect {
  // In the order in which they count for the history of the bytes.
  enum class Role : std::uint8_t { kRead, kWrite, kReread, kPossibleRead, kPossibleWrite };

  struct Part {
    Span span;
    std::int64_t end_of_buffer;
    Role role;
    Label label;

    [[nodiscard]] Access access() const {
      return role == Role::kWrite || role == Role::kPossibleWrite ? Access::kWrite : Access::kRead;
    }
  };

  std::vector<Part> parts;
  Footprint footprint;  // of the parts that both depths of run know
  step::Vector work;
  bool depends_on_data = false;  // so a value run has more parts
};

// If a word of a call's arguments is a pointer into UB.
inline std::optional<std::int64_t> address_in_ub(std::uint64_t word) {
  const std::uint64_t address = word - running_core.ub_window;
  return address < ByteSet::kBytes ? std::optional(i64(address)) : std::nullopt;
}

// Cuts each load down to what it may need and its buffer has, and sets needed_end. Reports the
// accesses that leave their buffers.
void confine_accesses(VectorFunction& function, AccessLog& log);

// Merges the accesses of each line into as few spans as it can.
class EffectBuilder {
 public:
  explicit EffectBuilder(VectorFunction& function) : function_(function) {}

  void build(const AccessLog& log, const FunctionKey& call, FunctionEffect& effect);

 private:
  struct Group {
    FunctionEffect::Part common;
    bool is_by_data;
    std::vector<Span> spans;
  };

  void add(const RegisterAccess& access, FunctionEffect::Role role, const Span& span);
  void check_crossing(const RegisterAccess& store) const;

  VectorFunction& function_;
  const FunctionKey* call_ = nullptr;
  std::vector<Group> groups_;  // the first `used_`; the others keep their storage
  std::size_t used_ = 0;
  std::size_t latest_ = 0;
};

// Whether the buffers that it touches still end where they did.
[[nodiscard]] bool still_holds(const CoreState& core, const FunctionEffect& effect);

// Lifetimes, hazards, the history of the bytes, and the time.
void issue_function(CoreState& core, const FunctionEffect& effect, const Label& label);

}  // namespace tiletune::emu
