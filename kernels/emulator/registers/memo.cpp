#include "kernels/emulator/registers/memo.h"

#include <algorithm>

namespace tiletune::emu {
namespace {

template <class T>
void append_bytes(std::string& key, const T* values, std::size_t count = 1) {
  key.append(reinterpret_cast<const char*>(values), count * sizeof(T));
}

std::size_t weight_in_bytes(const std::string& key, const FunctionEffect& effect) {
  return key.size() + sizeof effect +
         effect.parts.size() * (sizeof(FunctionEffect::Part) + sizeof(Footprint::Part));
}

}  // namespace

const FunctionEffect* FunctionMemo::find(const CoreState& core, const FunctionKey& call) {
  constexpr std::size_t kMostBytes = 8 << 20;
  if (std::exchange(era_, core.steps->era()) != core.steps->era() || kept_bytes_ > kMostBytes) {
    by_addresses_.clear();
    by_buffers_.clear();
    kept_bytes_ = 0;
  }
  addresses_key_ = core.is_users ? 'u' : 'b';  // the two are forgiven different things
  append_bytes(addresses_key_, &call.function);
  append_bytes(addresses_key_, call.arguments, call.words);
  const auto found = by_addresses_.find(addresses_key_);
  if (found != by_addresses_.end() && (found->second.serves_value_runs || !core.computes()) &&
      still_holds(core, found->second.effect))
    return &found->second.effect;
  if (core.is_users) return nullptr;
  describe_by_buffers(core, call);
  return core.computes() ? nullptr : find_elsewhere(core);
}

void FunctionMemo::describe_by_buffers(const CoreState& core, const FunctionKey& call) {
  buffers_key_.clear();
  buffer_ends_.clear();
  append_bytes(buffers_key_, &call.function);
  for (std::uint64_t word : std::span(call.arguments, call.words)) {
    if (const std::optional<std::int64_t> address = address_in_ub(word)) {
      const std::int64_t end = core.queues.home_of(*address).end;
      const auto buffer = std::ranges::find(buffer_ends_, end) - buffer_ends_.begin();
      if (buffer == std::ssize(buffer_ends_)) buffer_ends_.push_back(end);
      buffers_key_ += {'p', static_cast<char>(buffer), static_cast<char>(end % kBlockBytes)};
      word = end - *address;
    } else {
      buffers_key_ += 'n';
    }
    append_bytes(buffers_key_, &word);
  }
}

const FunctionEffect* FunctionMemo::find_elsewhere(const CoreState& core) {
  const auto found = by_buffers_.find(buffers_key_);
  if (found == by_buffers_.end()) return nullptr;
  const std::vector<std::int64_t>& old_ends = found->second.buffer_ends;
  FunctionEffect moved = found->second.effect;
  moved.footprint.clear();
  for (FunctionEffect::Part& part : moved.parts) {
    const std::int64_t end =
        buffer_ends_[std::ranges::find(old_ends, part.end_of_buffer) - old_ends.begin()];
    const std::int64_t shift = end - std::exchange(part.end_of_buffer, end);
    part.span.begin += shift;
    part.span.end += shift;
    if (part.span.begin < 0) return nullptr;
    moved.footprint.add(part.access(), part.span);
  }
  return still_holds(core, moved) ? &keep_in_place(moved, false) : nullptr;
}

void FunctionMemo::keep(const CoreState& core, const FunctionEffect& effect) {
  if (core.computes() && effect.depends_on_data) return;
  keep_in_place(effect, !effect.depends_on_data);
  const auto is_passed = [&](const FunctionEffect::Part& part) {
    return std::ranges::count(buffer_ends_, part.end_of_buffer) != 0;
  };
  if (core.is_users || !std::ranges::all_of(effect.parts, is_passed)) return;
  by_buffers_[buffers_key_] = {effect, buffer_ends_};
  kept_bytes_ += weight_in_bytes(buffers_key_, effect);
}

const FunctionEffect& FunctionMemo::keep_in_place(const FunctionEffect& effect,
                                                  bool serves_value_runs) {
  kept_bytes_ += weight_in_bytes(addresses_key_, effect);
  return (by_addresses_[addresses_key_] = {effect, serves_value_runs}).effect;
}

}  // namespace tiletune::emu
