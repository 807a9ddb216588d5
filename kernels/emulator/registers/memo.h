// The effects of the calls that a chip has run, by their function and arguments.
//
// Double buffering makes each call on several sets of buffers, and candidates lay theirs out in
// different places. So a built-in kernel's timing run also takes the effect of a call whose
// pointers lay just as far from the ends of other buffers, and moves it. That presumes that no
// pointer strays from its buffer, which runs with values do not presume, and nor do those of a
// user's kernel.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "kernels/emulator/registers/effect.h"

namespace tiletune::emu {

class FunctionMemo {
 public:
  // It stays valid until the next find().
  const FunctionEffect* find(const CoreState& core, const FunctionKey& call);
  // For the call of the latest find().
  void keep(const CoreState& core, const FunctionEffect& effect);

 private:
  struct Entry {
    FunctionEffect effect;
    bool serves_value_runs;
  };
  struct Movable {
    FunctionEffect effect;
    std::vector<std::int64_t> buffer_ends;
  };

  void describe_by_buffers(const CoreState& core, const FunctionKey& call);
  const FunctionEffect* find_elsewhere(const CoreState& core);
  const FunctionEffect& keep_in_place(const FunctionEffect& effect, bool serves_value_runs);

  std::unordered_map<std::string, Entry> by_addresses_;
  std::unordered_map<std::string, Movable> by_buffers_;
  std::size_t kept_bytes_ = 0;
  std::int64_t era_ = 0;

  // Of the latest call.
  std::string addresses_key_;
  std::string buffers_key_;
  std::vector<std::int64_t> buffer_ends_;  // in the order of its pointers
};

}  // namespace tiletune::emu
