// The candidates of one problem, and the reasons why others are not among them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "planner/candidate.h"
#include "planner/device.h"

namespace tiletune {

struct Rejection {
  std::string reason;  // a few words that many rejections share
  Fields knobs;
  std::string arithmetic;
  std::int64_t count = 1;  // of candidates that it stands for
};

using Budget = std::optional<std::int64_t>;  // of stack bytes; empty: what UB has left

std::optional<Rejection> over_budget(const Candidate& candidate, Budget budget);

struct SpaceOptions {
  Fields pinned;       // knobs that the user has fixed
  bool dense = false;  // about ten times as many candidates, to check that the usual ones suffice
};

class Space {
 public:
  Space(const Device& device, SpaceOptions options)
      : ub_bytes_(device.ub_bytes), options_(std::move(options)) {}

  [[nodiscard]] bool dense() const { return options_.dense; }
  [[nodiscard]] bool is_pinned(std::string_view knob) const {
    return options_.pinned.find(knob) != nullptr;
  }

  // The values to try for a knob: the pinned one, or else those given.
  [[nodiscard]] std::vector<std::int64_t> values(std::string_view knob,
                                                 std::vector<std::int64_t> usual) const;
  [[nodiscard]] std::vector<std::string> words(std::string_view knob,
                                               std::vector<std::string> usual) const;
  // False if a knob is pinned to another word.
  [[nodiscard]] bool allows(std::string_view knob, std::string_view word) const;
  // False if a knob is pinned that is not among these.
  [[nodiscard]] bool pins_only(std::initializer_list<std::string_view> knobs) const;

  // From `least` to `most`, both included, each about a quarter above the one before.
  [[nodiscard]] std::vector<std::int64_t> ladder(std::int64_t least, std::int64_t most) const;

  // False if these knobs have been seen: several wishes often round to one tiling.
  bool is_new(const Fields& knobs) { return seen_.insert(to_string(knobs)).second; }
  // Rejects the knobs unless the regions fit UB.
  bool fits(const Fields& knobs, const std::vector<UbRegion>& regions,
            std::int64_t reserved_bytes = 0);
  void add(Candidate candidate) { candidates.push_back(std::move(candidate)); }
  void reject(std::string reason, Fields knobs, std::string arithmetic);

  // Drops candidates that would take far longer to emulate, and so to run, than the others.
  void drop_the_slowest_to_emulate();

  std::vector<Candidate> candidates;
  std::vector<Rejection> rejections;
  std::vector<std::string> warnings;

 private:
  std::int64_t ub_bytes_;
  SpaceOptions options_;
  std::set<std::string> seen_;
};

// Groups cores by all that their timing depends on.
using CoreKey = std::array<std::int64_t, 5>;
std::vector<CoreClass> classify_cores(std::int64_t cores,
                                      const std::function<CoreKey(std::int64_t)>& key_of);

// "input 2 x ... = 393,216 B; UB holds 196,608 B"
std::string ub_arithmetic(const std::vector<UbRegion>& regions, std::int64_t ub_bytes);

}  // namespace tiletune
