// The calls along one symbol of a pattern, and what the host code answers for them. Asking it
// takes no more than a fork, whatever the size.
#pragma once

#include <functional>
#include <map>

#include "tuner/check/pattern.h"

namespace tiletune::check {

struct HostView {
  enum class State { kAnswered, kRefused, kCrashed, kHung };

  [[nodiscard]] bool has_answered() const { return state == State::kAnswered; }
  // Which way the host code has gone.
  [[nodiscard]] std::pair<State, std::uint64_t> path() const { return {state, tiling_key}; }
  [[nodiscard]] std::optional<std::int64_t> number(const std::string& name) const;

  State state = State::kRefused;
  std::uint64_t tiling_key = 0;
  std::map<std::string, std::int64_t> numbers{};  // the whole fields, and the block count
  std::string tiling_bytes{};
  std::string defines{};  // of the kernel's build
};

inline constexpr const char* kBlockCount = "the block count";

HostView view_of_host(const project::Project& project, const Pattern& pattern,
                      const project::Call& like, const Point& point);

// For one thread at a time.
class Line {
 public:
  Line(const project::Project& project, const Pattern& pattern, const project::Call& like,
       Point through, std::size_t symbol);

  [[nodiscard]] const Pattern::Symbol& symbol() const { return symbol_; }
  // Leaves out the extents that the host code would refuse as unaligned.
  void learn_step();

  [[nodiscard]] Point at(std::int64_t extent) const;
  [[nodiscard]] std::int64_t elements_at(std::int64_t extent) const;
  // The first that has at least so many.
  [[nodiscard]] std::int64_t extent_with(std::int64_t elements) const;

  const HostView& ask(std::int64_t extent);
  [[nodiscard]] std::size_t questions() const { return views_.size(); }
  // After that the line asks no more, since each hang takes seconds.
  [[nodiscard]] std::optional<std::int64_t> hangs_at() const { return hangs_at_; }
  // The first extent in (low, high] from which on it holds, if it changes only once.
  std::int64_t bisect(std::int64_t low, std::int64_t high,
                      const std::function<bool(std::int64_t)>& holds) const;

 private:
  const project::Project& project_;
  const Pattern& pattern_;
  const project::Call& like_;
  Point through_;
  std::size_t index_;
  Pattern::Symbol symbol_;
  std::map<std::int64_t, HostView> views_;
  std::optional<std::int64_t> hangs_at_;
};

}  // namespace tiletune::check
