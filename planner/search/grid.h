// A space that is spelt out value by value: named whole numbers, in any combination.
//
//   class Mine final : public Grid {
//    public:
//     Mine() : Grid({{"tile", {128, 256, 512}, 256}, {"BUFFERS", {1, 2}, 2, true}}, "my knobs") {}
//    private:
//     Realized build(const Fields& knobs) const override;
//   };
//
// That is all: a Strategy lists it, keeps pins and --knob's values, and samples it if it is large.
// The planner's OpInfo::knobs must be parameters_of(knobs), and its baseline must carry the
// baseline's values as its knobs.
//
// `build` gets every knob, and the candidate must keep them as given. It is called from one thread
// at a time, also for values that are not listed here, and may throw Stopped. Candidates with equal
// tiling fields, launch and variant are twins. One of them runs: that with the fewest knobs
// changed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/errors.h"
#include "planner/search/choices.h"
#include "planner/search/space.h"

namespace tiletune {

struct GridKnob {
  std::string name;
  std::vector<std::int64_t> values;
  std::optional<std::int64_t> baseline{};  // known to work; it need not be among the values
  bool is_costly = false;                  // each value needs a compilation of its own
};

std::vector<Parameter> parameters_of(std::span<const GridKnob> knobs);

struct TooManyToList : InputError {
  using InputError::InputError;
};

class Grid : public Space {
 public:
  using Point = std::span<const std::int64_t>;  // a value for each knob, in order

  // The defaults suit a `build` that takes milliseconds.
  struct Effort {
    std::int64_t combinations_worth_listing = 256;  // beyond either of these, `auto` samples
    std::int64_t variants_worth_listing = 8;        // as the costly knobs' values multiply
    std::int64_t variants_in_a_sample = 12;
    bool lists_twins = false;
  };
  static constexpr std::int64_t kMostCombinations = 10'000'000;  // of any listing

  // `field` names the knobs in messages.
  Grid(std::vector<GridKnob> knobs, std::string field);

  [[nodiscard]] const std::vector<GridKnob>& knobs() const { return knobs_; }
  [[nodiscard]] Fields named(Point point) const;
  [[nodiscard]] std::vector<std::int64_t> point_of(const Fields& knobs) const;
  // How many of them differ from the baseline's.
  [[nodiscard]] std::int64_t changes_in(const Fields& knobs) const;
  // In place of those that it had.
  void set_values(std::string_view knob, std::span<const Value> values);

  [[nodiscard]] double combinations() const;
  [[nodiscard]] bool is_worth_listing() const;
  // Throws TooManyToList, or Stopped.
  [[nodiscard]] std::optional<Listing> whole(const Fields& pinned) const final;

  // A test that takes nanoseconds, and spares a `build`: the index of the first of `rules` that
  // does not hold.
  [[nodiscard]] virtual std::optional<std::size_t> broken_rule(Point) const { return std::nullopt; }
  // Points with the same text share a compilation. It is asked only where the rules hold.
  [[nodiscard]] virtual std::string variant(Point point) const;

  Effort effort;
  std::vector<std::string> rules;

 private:
  std::vector<GridKnob> knobs_;
  std::string field_;
};

}  // namespace tiletune
