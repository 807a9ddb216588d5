#include "kernels/project/knobs/usual.h"

#include <algorithm>
#include <bit>

#include "base/parallel.h"
#include "base/text.h"
#include "planner/user/planner.h"

namespace tiletune::project::tuning {
namespace {

using Values = std::set<std::int64_t>;

Values core_counts(const Knobs& knobs) {
  const std::int64_t cores = knobs.project().device().cores;
  Values values{1, 2, 4, 8, 16, 24, 32, 40, cores};
  const std::vector<Operand>& inputs = knobs.call().inputs;
  // Many kernels are right only where the cores get equal shares.
  for (std::int64_t count = 3; count < cores && !inputs.empty(); ++count) {
    if (element_count(inputs[0].shape) % count == 0) values.insert(count);
  }
  values.erase(values.upper_bound(cores), values.end());
  return values;
}

Values shares_of_ub(std::int64_t bytes) {
  Values values;
  for (const std::int64_t parts : {1, 2, 4, 6, 8, 12, 16, 24})
    values.insert(round_down(bytes * parts / 32, 1024));
  return values;
}

Values values_around(std::int64_t own, std::int64_t ub_bytes) {
  constexpr std::int64_t kLargestCount = 16;
  if (own <= kLargestCount) return {1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128};
  Values values;
  const std::int64_t most = std::max(std::min(512 * own, ub_bytes), 2 * own);
  for (auto size = i64(std::bit_ceil<std::uint64_t>(own / (own < 128 ? own : 8))); size <= most;
       size *= 2) {
    values.insert(size);
    if (size >= 1024 && size / 2 * 3 <= most) values.insert(size / 2 * 3);
  }
  return values;
}

Values host_values(const Knobs& knobs, const Knob& knob) {
  const std::int64_t ub_bytes = knobs.project().device().usable_ub_bytes();
  if (!knob.numbers.empty() && knob.numbers[0].form == Number::Form::kUb)
    return shares_of_ub(ub_bytes);
  const bool counts_cores =
      knob.name == kBlockDim ||
      (knob.moves_blocks &&
       (names_cores(knob.name) || knob.own_value == knobs.own_candidate().block_dim));
  return counts_cores ? core_counts(knobs) : values_around(knob.own_value, ub_bytes);
}

// The longest tiles that the buffers seem to leave room for.
Values kernel_values(const Knob& knob, const Outcome& own, const Device& device) {
  if (knob.counts_buffers) return {2};
  const auto room = i64(std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(
      device.usable_ub_bytes() / std::max<std::int64_t>(own.candidate.ub_bytes, 1), 1, 256)));
  return {knob.own_value * std::max<std::int64_t>(room / 4, 1),
          knob.own_value * std::max<std::int64_t>(room / 2, std::min<std::int64_t>(room, 2))};
}

// A number whose name says nothing must show that it divides the work.
bool divides_work(const Knobs& knobs, const Knob& knob, const Subject& subject,
                  const Outcome& own) {
  if (knob.meaning != Meaning::kUnknown) return knob.meaning == Meaning::kTiling;
  return std::ranges::any_of(
      std::array{2 * knob.own_value, (knob.own_value + 1) / 2}, [&](std::int64_t value) {
        Realized realized = knobs.realize({{knob.name, value}});
        if (std::holds_alternative<Rejection>(realized)) return false;
        const Outcome other = subject.time(std::get<Candidate>(std::move(realized)));
        return !other.run.has_error() && !is_same_division(other, own);
      });
}

// The author's numbers come before the platform's, and telling names before others.
std::vector<const Knob*> usual_of_host(const Knobs& knobs, const Subject& subject,
                                       const Outcome& own) {
  constexpr std::size_t kMostProbed = 24;
  constexpr std::size_t kMostKnobs = 5;
  std::vector<const Knob*> found;
  for (const Knob& knob : knobs.all()) {
    if (knob.kind == Knob::Kind::kHost) found.push_back(&knob);
  }
  std::ranges::stable_sort(found, {}, [](const Knob* knob) {
    const bool is_plain = names_a_tile(knob->name) || names_cores(knob->name) ||
                          knob->numbers[0].form == Number::Form::kUb;
    return std::pair(knob->meaning != Meaning::kTiling, !is_plain);
  });
  found.resize(std::min(found.size(), kMostProbed));
  for_each_in_parallel(found.size(), [&](std::size_t i) {
    if (!divides_work(knobs, *found[i], subject, own)) found[i] = nullptr;
  });
  std::erase(found, nullptr);
  found.resize(std::min(found.size(), kMostKnobs));
  return found;
}

}  // namespace

std::vector<GridKnob> usual_knobs(const Knobs& knobs, const Subject& subject, const Outcome& own) {
  // A change to the kernel is tried on each other combination of types, at two builds each.
  constexpr std::size_t kMostCombinations = 4;
  const std::vector<const Knob*> of_host = usual_of_host(knobs, subject, own);
  std::vector<GridKnob> grid;
  const auto add = [&](const Knob& knob, Values values) {
    values.insert(knob.own_value);
    const auto is_namesake = [&](const GridKnob& other) {
      return canonical(other.name) == canonical(knob.name);
    };
    if (values.size() > 1 && std::ranges::none_of(grid, is_namesake))
      grid.push_back({knob.name,
                      {values.begin(), values.end()},
                      knob.own_value,
                      knob.kind == Knob::Kind::kKernel});
  };
  for (const Knob* knob : of_host) add(*knob, host_values(knobs, *knob));
  const std::vector<Combination> types = combinations_of(knobs.project().op());
  for (const Knob& knob : knobs.all()) {
    const auto moves_it = [&](const Knob* other) {
      return knob.field ? other->moved_fields.contains(knob.name) : other->moves_blocks;
    };
    if (knob.kind == Knob::Kind::kAnswer && std::ranges::none_of(of_host, moves_it) &&
        knob.own_value > 0 &&
        (!knob.field || (knob.meaning == Meaning::kTiling && names_a_tile(knob.name))))
      add(knob, host_values(knobs, knob));
    if (knob.kind == Knob::Kind::kKernel && knob.slot >= 0 &&
        std::set(types.begin(), types.end()).size() <= kMostCombinations)
      add(knob, kernel_values(knob, own, subject.device));
  }
  return grid;
}

bool is_same_division(const Outcome& one, const Outcome& other) {
  return one.candidate.block_dim == other.candidate.block_dim &&
         std::ranges::equal(user::instance_of(one.candidate).ub_map,
                            user::instance_of(other.candidate).ub_map, {}, &UbRegion::bytes,
                            &UbRegion::bytes);
}

}  // namespace tiletune::project::tuning
