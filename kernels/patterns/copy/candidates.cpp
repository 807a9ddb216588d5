#include "kernels/patterns/copy/candidates.h"

#include <cmath>
#include <map>
#include <utility>

#include "kernels/judge/test_data.h"
#include "planner/npu/areas.h"

namespace tiletune::copying {
namespace {

std::vector<Job> jobs_of(const Tiling& t) {
  std::vector<Job> jobs;
  for (Job job = job_at(t, 0); job.rank != 0; job = job_at(t, job.end_box)) jobs.push_back(job);
  return jobs;
}

// Views may overlap, so this is only as many as are sure to differ.
double distinct_elements(const Job& job, std::uint32_t box) {
  if (is_constant(*job.dims, box)) return 0;
  const Strides strides = from_strides(job, box);
  const Sizes order = order_of(strides, job.rank);
  std::uint64_t elements = 1, reach = 1;
  for (const std::uint32_t axis : std::span(order.of).first(job.rank)) {
    if (magnitude(strides.of[axis]) < reach) continue;
    const std::uint64_t extent = edge_of(*job.dims, box, axis).extent;
    elements *= extent;
    reach += (extent - 1) * magnitude(strides.of[axis]);
  }
  return static_cast<double>(elements);
}

// The boxes of one input may overlap too, as those of a reflection do.
double loaded_elements(const Dims& d) {
  std::map<std::uint8_t, double> by_source;
  for (std::uint32_t box = 0; box < d.box_count; ++box) {
    double& elements = by_source[d.boxes[box].source];
    elements = std::min<double>(elements + distinct_elements(job_of(d, box, box + 1), box),
                                d.boxes[box].source_elements);
  }
  double all = 0;
  for (const auto& [source, elements] : by_source) all += elements;
  return all;
}

// In so many of a job's first tiles.
double elements_before(const Job& job, std::uint32_t tiles) {
  double covered = 0, faster = 1;
  for (const std::uint32_t axis : std::span(job.order.of).first(job.rank)) {
    const std::uint32_t first = tiles % tiles_along(job, axis) * job.steps.of[axis];
    tiles /= tiles_along(job, axis);
    covered = covered * std::min(job.steps.of[axis], job.extents.of[axis] - first) + faster * first;
    faster *= job.extents.of[axis];
  }
  return tiles != 0 ? faster : covered;
}

Work work_of_first_core(const Tiling& t, const Device& device) {
  const double bytes = t.dims.element_bytes;
  const auto gather_cycles = static_cast<double>(
      device.cost(CostClass::kGather, t.dims.element_bytes <= 2 ? 2 : 4).repeat_cycles);
  Work work;
  Dealer dealer(0, t.cores);
  for (const Job& job : jobs_of(t)) {
    const Dealer::Share share = dealer.deal(tile_count(job));
    const double elements = elements_before(job, share.end) - elements_before(job, share.begin);
    work.scalar_cycles +=
        static_cast<double>((share.end - share.begin) * device.scalar.call_cycles);
    if (job.method == kGather)
      work.vector_cycles += elements * std::max(bytes, 2.0) / 256 * gather_cycles /
                            tiles_across(job, repeated_axes(job, false));
    // Short rows may go through the scalar unit instead.
    if (!device.features().padded_copies && shortest_store(job) < job.per_block) continue;
    work.stored_bytes += elements * bytes;
    work.loaded_bytes += elements * bytes;
  }
  work.loaded_bytes *= loaded_elements(t.dims) / static_cast<double>(elements_of(t.dims));
  return work;
}

// Of a tile's sizes, of where it starts within the lines of L2, and of the way from the last one.
std::uint64_t with_tile(std::uint64_t hash, const Job& job, const Tile& tile, const Tile& last) {
  const auto add = [&](const Strides& strides) {
    const std::int64_t start = offset_of(tile.first, strides);
    hash =
        scrambled(hash, static_cast<std::uint64_t>(start) * job.dims->element_bytes % kLineBytes);
    hash = scrambled(hash, start - offset_of(last.first, strides));
  };
  for (const std::uint32_t count : std::span(tile.counts.of).first(job.rank))
    hash = scrambled(hash, count);
  for (std::uint32_t box = job.first_box; box < job.end_box; ++box) add(from_strides(job, box));
  add(to_strides(job));
  return hash;
}

// Running all cores that differ a little would take long, so this goes by the size of their shares.
std::vector<CoreClass> classes_by_share(const Tiling& t) {
  constexpr double kStepsOfAShare = 16;
  const std::vector<Job> jobs = jobs_of(t);
  Shape shares;
  for (std::uint32_t core = 0; core < t.cores; ++core) {
    Dealer dealer(core, t.cores);
    double elements = 0;
    for (const Job& job : jobs) {
      const auto [begin, end] = dealer.deal(tile_count(job));
      elements += elements_before(job, end) - elements_before(job, begin);
    }
    shares.push_back(std::llround(elements));
  }
  const auto most = static_cast<double>(std::ranges::max(shares));
  std::vector<CoreClass> classes = classify_cores(t.cores, [&](std::int64_t core) {
    return CoreKey{std::llround(static_cast<double>(shares[core]) / most * kStepsOfAShare)};
  });
  // The busiest core stands for its class.
  const auto busiest = std::ranges::max_element(shares) - shares.begin();
  std::ranges::max_element(classes, {}, [&](CoreClass one) { return shares[one.core]; })->core =
      busiest;
  return classes;
}

std::vector<CoreClass> classes_by_tiles(const Tiling& t) {
  const std::vector<Job> jobs = jobs_of(t);
  return classify_cores(t.cores, [&](std::int64_t core) {
    Dealer dealer(u32(core), t.cores);
    std::uint64_t hash = 0;
    for (const Job& job : jobs) {
      const auto [begin, end] = dealer.deal(tile_count(job));
      hash = scrambled(hash, end - begin);
      Tile last = tile_at(job, begin);
      for (std::uint32_t number = begin; number < end; ++number) {
        const Tile tile = tile_at(job, number);
        hash = with_tile(hash, job, tile, std::exchange(last, tile));
      }
    }
    return CoreKey{i64(hash)};
  });
}

std::vector<CoreClass> core_classes(const Tiling& t, const Device& device) {
  constexpr std::uint64_t kManyElements = 1 << 19;
  if (elements_of(t.dims) > kManyElements) return classes_by_share(t);
  // Cores that load the same lines slow each other, and on v200 one fetches an input's end itself.
  std::uint64_t read = 0;
  for (std::uint32_t box = 0; box < t.dims.box_count; ++box) {
    const Job job = job_of(t.dims, box, box + 1);
    read += is_constant(t.dims, box) ? 0 : elements_of(job, job.extents);
  }
  const bool all_differ =
      !device.features().padded_copies || static_cast<double>(read) > loaded_elements(t.dims);
  return all_differ ? every_core(t.cores) : classes_by_tiles(t);
}

// Roughly, the instructions that move one tile to or from this room.
std::int64_t transfers_of(const Room& room, const Job& job, const Sizes& steps,
                          const Strides& strides, const Device& device) {
  std::int64_t runs = 1, at_once = 1;
  const std::uint32_t run = run_elements(room, steps);
  for (std::uint32_t axis = 0; axis < job.rank; ++axis) {
    if (room.pitches.of[axis] == 0 || has(room.run_axes, axis)) continue;
    runs *= steps.of[axis];
    if (strides.of[axis] >= run) at_once = std::max<std::int64_t>(at_once, steps.of[axis]);
  }
  if (!device.features().padded_copies && run % job.per_block != 0) return 8 * runs;
  // Each burst costs the emulator something as well.
  return runs / at_once + runs / 2;
}

std::int64_t steps_of(const Tiling& t, const Device& device) {
  std::int64_t all = 0;
  for (const Job& job : jobs_of(t)) {
    const Room out = output_room(job);
    std::int64_t each = 6 + transfers_of(out, job, job.steps, to_strides(job), device);
    for (std::uint32_t box = job.first_box; box < job.end_box; ++box) {
      each += transfers_of(input_room(job, box), job, part_of(job, box, job.steps),
                           from_strides(job, box), device);
    }
    const std::int64_t elements = i64(elements_of(job, job.steps));
    if (job.method == kGather) each += elements / run_elements(out, job.steps);
    if (job.method == kSpread) each += 2 * elements / job.steps.of[0];
    if (job.method == kTurn) {
      each += elements / job.per_block / std::max(job.steps.of[0], job.steps.of[turned_axis(job)]);
    }
    all += each * ceil_div(tile_count(job), t.cores);
  }
  return all;
}

}  // namespace

Candidate candidate_of(const Problem& problem, const Device& device, const Tiling& t,
                       Fields knobs) {
  Candidate candidate = candidate_with(t, t.dims.element_bytes, t.cores, std::move(knobs));
  flag_side_effects(candidate, t.bypass != 0, false);
  candidate.classes = core_classes(t, device);
  candidate.lower_bound_us = bound_of(problem, device, t.cores, work_of_first_core(t, device));
  candidate.steps = steps_of(t, device);
  return candidate;
}

std::vector<UbRegion> regions_of(const Tiling& t) {
  const std::array<std::string, kAreaCount> names{buffered("inputs", t.input_slots),
                                                  buffered("outputs", t.output_slots), "offsets",
                                                  "widened input", "widened run"};
  return named_regions(t.areas, names);
}

Fields fields_of(const Tiling& t) {
  const Job largest = std::ranges::max(
      jobs_of(t), {}, [](const Job& job) { return elements_of(job, job.extents); });
  const auto outermost_first = [&](const Sizes& sizes) {
    Shape shape(sizes.of, sizes.of + largest.rank);
    std::ranges::reverse(shape);
    return to_string(shape);
  };
  return {{"elements", i64(elements_of(t.dims))},
          {"jobs", std::ssize(jobs_of(t))},
          {"tiles", i64(tile_count(t))},
          {"job_shape", outermost_first(largest.extents)},
          {"tile_shape", outermost_first(largest.steps)},
          {"input_slots", t.input_slots},
          {"output_slots", t.output_slots}};
}

Work whole_work(const Dims& d, const Problem& problem) {
  return {.loaded_bytes = loaded_elements(d) * d.element_bytes,
          .stored_bytes = static_cast<double>(elements_of(d) * d.element_bytes),
          .l2 = problem.l2};
}

Members members_of(const Edge& t) {
  return TILETUNE_MEMBERS(t, t.extent, t.from_stride, t.to_stride);
}
Members members_of(const Box& t) {
  return TILETUNE_MEMBERS(t, t.from, t.to, t.source_elements, t.adjoins, t.source, t.target,
                          t.first_edge, t.rank);
}
Members members_of(const Tiling& t) {
  return TILETUNE_MEMBERS(t, t.dims.boxes, t.dims.edges, t.dims.box_count, t.dims.element_bytes,
                          t.dims.constant.low, t.dims.constant.high, t.steps, t.methods, t.cores,
                          t.input_slots, t.output_slots, t.bypass, t.areas);
}

}  // namespace tiletune::copying
