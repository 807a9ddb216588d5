// The data that a user's kernel is given, and the judging of what it leaves.
#pragma once

#include "kernels/judge/judge.h"
#include "planner/user/spec.h"

namespace tiletune::user {

// Seeds every input that has no data yet, and blanks the padding of the expected arrays.
Spec with_seeded_inputs(Spec spec);

// Makes the padding of a result's rows zero.
void blank_padding(const Argument& argument, std::span<std::byte> bytes);

// For each element of a result, the error that rounding explains. Empty: not known.
using Slack = std::vector<float>;

// Each takes in one more run of a sound kernel. With nudged inputs, an element moves by the size of
// the terms that cancel in it, whatever the kernel.
void note_nudged(const Argument& argument, std::span<const std::byte> plain,
                 std::span<const std::byte> nudged, Slack& slack);
// With random rounding it moves by the kernel's own noise, which also covers constants and f16
// arithmetic. Lest a sloppy kernel excuse itself, that counts only up to the tolerance of the
// largest element.
void note_jittered(const Argument& argument, std::span<const std::byte> plain,
                   std::span<const std::byte> jittered, Slack& slack);

// Integers must be equal. A float may be off by its slack, and by the tolerance times its size plus
// the typical size of its neighbours. All three grow and shrink with the data.
Finding compare(const Argument& argument, std::span<const std::byte> got,
                std::span<const std::byte> expected, const Slack& slack);
bool is_near_miss(const Argument& argument, const Finding& finding);

struct NotFinite {
  std::int64_t nans = 0;
  std::int64_t infinities = 0;
};
NotFinite count_not_finite(const Argument& argument, std::span<const std::byte> bytes);

}  // namespace tiletune::user
