// All the tilings of one problem on one device.
//
// `realize` is the primitive: it turns knobs into a candidate, or says why there is none. It knows
// nothing of budgets or pins. Which knobs to ask about is for a Strategy to choose
// (planner/search/strategy.h), and for that a space describes its knobs as families of axes.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "planner/device/device.h"
#include "planner/search/candidate.h"

namespace tiletune {

struct Rejection {
  enum class Cause {
    kTheseKnobs,
    kForeignPin,  // its kernel lacks a pinned knob, so all of its family would be rejected
  };

  std::string reason;  // a few words that many rejections share, for users alone
  Fields knobs;
  std::string arithmetic;
  std::int64_t count = 1;  // of candidates that it stands for
  Cause cause = Cause::kTheseKnobs;
};

using Realized = std::variant<Candidate, Rejection>;

using Budget = std::optional<std::int64_t>;  // of stack bytes; empty: what UB has left

struct Listing {
  std::vector<Candidate> candidates;
  std::vector<Rejection> rejections;

  void add(Realized realized);
};

// `total` elements, to be taken in pieces. A piece is a multiple of the first grain, and may be
// faster as a multiple of another.
struct Cut {
  std::int64_t total;
  std::vector<std::int64_t> grains;
};

// One knob. Its functions are given the knobs of the axes before it, and any that are pinned.
struct Axis {
  std::string knob;
  std::function<std::vector<Value>(const Fields&)> usual;  // what is listed when nothing binds
  std::vector<std::int64_t> counts{};                      // of a count: all worth trying, in order
  std::function<std::vector<Cut>(const Fields&)> cuts{};   // of a size, which memory limits
  std::int64_t least = 1;                                  // of a size
  bool makes_items = false;  // it decides how many items there are to deal out to the cores
};

// The tilings of one kernel.
struct Family {
  Fields fixed;  // the knobs that choose it, such as the schedule
  std::vector<Axis> axes;
  bool is_usual = true;  // false: only a budget or a pin can make it win
};

// What knobs come to, at a fraction of the cost of realizing them.
struct Outline {
  Fields knobs;
  std::int64_t stack_bytes = 0;
  bool fits_ub = true;
};

class Space {
 public:
  Space() = default;
  Space(const Space&) = delete;  // its axes point back at it
  Space& operator=(const Space&) = delete;
  virtual ~Space() = default;

  // Knobs are rounded to the nearest tiling, as to whole rows or to the cores that get work. The
  // result's own knobs say what they came to.
  [[nodiscard]] Realized realize(const Fields& knobs) const;
  // The one that takes most of these knobs. Null if there is none.
  [[nodiscard]] const Family* family_of(const Fields& knobs) const;

  // The knobs must be those of a family. Sizes that are left out count as the least.
  [[nodiscard]] virtual Outline outline(const Fields& knobs) const;
  // For a space that is spelt out value by value, and so is listed whole.
  [[nodiscard]] virtual std::optional<Listing> whole(const Fields& /*pinned*/) const {
    return std::nullopt;
  }

  std::vector<Family> families;
  std::vector<Rejection> ruled_out;  // schedules that no knobs make sound for this problem
  std::vector<std::string> warnings;

 private:
  [[nodiscard]] virtual Realized build(const Fields& knobs) const = 0;
};

// Empty if the regions fit UB.
std::optional<Rejection> beyond_ub(const Fields& knobs, const std::vector<UbRegion>& regions,
                                   const Device& device, std::int64_t reserved_bytes = 0);

// Groups cores by all that their timing depends on.
using CoreKey = std::array<std::int64_t, 5>;
std::vector<CoreClass> classify_cores(std::int64_t cores,
                                      const std::function<CoreKey(std::int64_t)>& key_of);

// "input 2 x ... = 393,216 B; UB holds 196,608 B"
std::string ub_arithmetic(const std::vector<UbRegion>& regions, std::int64_t ub_bytes);

}  // namespace tiletune
