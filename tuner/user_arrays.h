// The data that a user's kernel is given, and the judging of what it leaves.
#pragma once

#include "planner/user/spec.h"
#include "tuner/judge.h"

namespace tiletune::user {

// Seeds every input that has no data yet.
Spec with_seeded_inputs(Spec spec);

// For each element of a result: how far it moves when the inputs move, over their relative move.
// It is far above the element's own size where terms cancel. Empty: not known.
using Leverage = std::vector<float>;

// Takes in one more run, whose inputs were nudged.
void note_nudged(const Argument& argument, std::span<const std::byte> plain,
                 std::span<const std::byte> nudged, Leverage& leverage);

// Integers must be equal. A float may be off by the tolerance times its size plus the typical size
// of its neighbours, and by what rounding its terms to f32 does to it. All three grow and shrink
// with the data.
Finding compare(const Argument& argument, std::span<const std::byte> got,
                std::span<const std::byte> expected, const Leverage& leverage);

struct NotFinite {
  std::int64_t nans = 0;
  std::int64_t infinities = 0;
};
NotFinite count_not_finite(const Argument& argument, std::span<const std::byte> bytes);

}  // namespace tiletune::user
