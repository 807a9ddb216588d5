#include "planner/patterns/fused/candidates.h"

#include <bit>
#include <utility>

#include "planner/npu/areas.h"
#include "planner/patterns/fused/cuts_tiling.h"

namespace tiletune::fused {
namespace {

// How many times a step or a port is due for each tile.
double times_due(Phases due, bool in_one_go) {
  constexpr Phases kPasses = 0x55555554;
  return in_one_go ? ((due & kPasses) != 0 ? 1 : 0) : std::popcount(due & kPasses);
}

// The least for 64 elements.
Cycles repeat_cycles(const Step& step, const Form& form, const Device& device) {
  using formula::Action;
  using enum CostClass;
  const formula::Node& node = step.node;
  const auto cost = [&](CostClass kind) { return device.cost(kind, 4).repeat_cycles; };
  if (node.action == Action::kSelect) return cost(kCompare) + cost(kSelect);
  if (node.action == Action::kLoad || node.action == Action::kStore) {
    const Port& port = form.ports[node.index];
    return port.type != kF32 && port.type != kBits &&
                   (node.action == Action::kStore || port.role == kWhole)
               ? cost(kCast)
               : 0;
  }
  if (node.action != Action::kCompute) return 0;
  constexpr std::array kClasses{kAdd, kAdd,    kMul, kDiv, kSimple, kSimple,
                                kDiv, kSimple, kExp, kLn,  kSqrt};
  return cost(kClasses.at(static_cast<std::size_t>(node.arithmetic)));
}

// The same in registers, where two units share the instructions.
double register_cycles(const Step& step, const Form& form, const Device& device) {
  using formula::Action;
  using enum RegisterCost;
  const formula::Node& node = step.node;
  const auto cost = [&](RegisterCost row) {
    return static_cast<double>(device.cost(row, 4).interval) / 2;
  };
  if (node.action == Action::kSelect) return 2 * cost(kSimple);
  if (node.action == Action::kReduce) return std::min(cost(kSimple), cost(kAdd));
  if (node.action == Action::kLoad || node.action == Action::kStore) {
    const Type type = form.ports[node.index].type;
    return type == kF32 || is_staged(type) ? 0 : cost(kCast);
  }
  if (node.action != Action::kCompute) return 0;
  constexpr std::array kRows{kAdd, kAdd,    kMul, kDiv, kSimple, kSimple,
                             kDiv, kSimple, kExp, kLn,  kLn};
  return cost(kRows.at(static_cast<std::size_t>(node.arithmetic)));
}

bool spans_all(const Dims& d, std::uint32_t port) {
  for (std::uint32_t axis = 0; axis < d.axes; ++axis) {
    if (stride_of(d, port, axis) == 0) return false;
  }
  return !is_folded(d, port);
}

// Of one element of the space. A second pass may find its data in UB or L2, so loads count once.
Work work_per_element(const Plan& plan, const Device& device, bool in_one_go, bool is_fused) {
  const Form& form = plan.program.form;
  Work work;
  for (std::uint32_t port = 0; port < port_count(form); ++port) {
    if (is_moved(form.ports[port]) && spans_all(plan.dims, port))
      (port < form.inputs ? work.loaded_bytes : work.stored_bytes) +=
          bits_of(form.ports[port].type) / 8.0;
  }
  for (const Step& step : plan.program.steps) {
    if (plan.program.in_integers) break;
    const double cycles = is_fused ? register_cycles(step, form, device)
                                   : static_cast<double>(repeat_cycles(step, form, device));
    work.vector_cycles += times_due(step.due, in_one_go) * cycles / 64;
  }
  return work;
}

// In the first `tiles` tiles over some axes.
double elements_before(const Tiling& t, std::uint32_t of_axes, std::uint64_t tiles) {
  double covered = 0, faster = 1;
  for (std::uint32_t turn = 0; turn < t.dims.axes; ++turn) {
    const std::uint32_t axis = axis_in_turn(t.dims, turn);
    if ((of_axes >> axis & 1) == 0) continue;
    const std::uint64_t first = tiles % tiles_along(t, axis) * step_along(t, axis);
    tiles /= tiles_along(t, axis);
    covered =
        covered * static_cast<double>(smaller(step_along(t, axis), t.dims.extents[axis] - first)) +
        faster * static_cast<double>(first);
    faster *= static_cast<double>(t.dims.extents[axis]);
  }
  return tiles != 0 ? faster : covered;
}

// The tiles over all of some axes but the slowest, after which the walk repeats itself.
std::uint64_t period_of(const Tiling& t, std::uint32_t of_axes) {
  std::uint64_t period = 1, slowest = 1;
  for (std::uint32_t turn = 0; turn < t.dims.axes; ++turn) {
    const std::uint32_t axis = axis_in_turn(t.dims, turn);
    if ((of_axes >> axis & 1) != 0 && tiles_along(t, axis) > 1)
      period *= std::exchange(slowest, tiles_along(t, axis));
  }
  return period;
}

// Roughly, for each tile.
std::int64_t instructions_of(const Plan& plan, const Tiling& t, const Device& device) {
  const bool by_row = !device.features().padded_copies && t.dims.extents[0] != t.pitch;
  const std::int64_t copies = port_count(t.form) * (by_row ? 8 * std::int64_t{t.tile_rows} : 2);
  const std::int64_t scalars =
      plan.program.in_integers || t.by_scalars != 0 ? i64(tile_elements(t)) : 0;
  const std::int64_t gathers = fold_period(t.dims) == 1 ? 0 : t.tile_rows;
  if (t.fuse != kOnMemory)
    return 6 + copies + gathers + 4 * i64(std::uint64_t{t.form.passes} + t.form.tiles);
  const std::int64_t sweeps = t.tile_rows == 1 ? 1 : i64(smaller(t.tile_rows, div_up(t.pitch, 64)));
  return 6 + copies + gathers + scalars * port_count(t.form) + 2 * std::ssize(plan.program.steps) +
         sweeps * (t.form.tables + t.form.reductions + (t.areas[kViews].bytes != 0 ? 1 : 0));
}

}  // namespace

std::vector<std::int64_t> row_axes(const Dims& d, const Form& form) {
  // Rows further apart can only pay where the nearest give too small a tile.
  constexpr std::uint64_t kEnoughElements = 8192;
  std::vector<std::int64_t> axes{usual_row_axis(d, form)};
  for (std::uint32_t axis = u32(axes[0]) + 1; axis < d.axes; ++axis) {
    if (is_too_small(d, u32(axes[0]), kEnoughElements) && can_be_rows(d, form, axis))
      axes.push_back(axis);
  }
  return axes;
}

// Cores are alike if they start alike within the walk's period and within the lines of L2, and
// meet its ragged end alike.
CoreKey core_key(const Tiling& t, std::uint64_t core) {
  const std::uint32_t reduced = t.dims.reduced;
  const std::uint64_t groups = t.deal.items / t.parts;
  const std::uint64_t group_period = period_of(t, ~reduced), chunk_period = period_of(t, reduced);
  const std::uint64_t pieces = t.form.totals == 0 ? 0 : t.chunks * div_up(t.pitch, kSharedLanes);
  const std::uint64_t first = first_item(t.deal, core), end = end_item(t.deal, core);
  const std::uint64_t group = first / t.parts, chunk = first_chunk(t, first);
  const Spot spot = spot_at(t, group, chunk);
  std::uint64_t starts = 0;
  for (std::uint32_t port = 0; port < port_count(t.form); ++port) {
    if (is_moved(t.form.ports[port]))
      starts = starts * 521 +
               offset_of(t, port, spot) * bits_of(t.form.ports[port].type) / 8 % kLineBytes;
  }
  const auto into_last = [](std::uint64_t end_at, std::uint64_t all, std::uint64_t period) {
    return end_at + period > all ? end_at + period - all : 0;
  };
  const std::uint64_t duty = core < pieces ? core + 1 : 0;
  return CoreKey{i64(starts), i64((end - first) << 32 | duty << 1 | (chunk == 0 ? 1 : 0)),
                 i64(group % group_period * chunk_period + chunk % chunk_period),
                 i64(into_last(div_up(end, t.parts), groups, group_period)),
                 i64(into_last(end_chunk(t, first), t.chunks, chunk_period))};
}

Fields knobs_of(const Tiling& t) {
  Fields knobs{{"cores", i64(t.deal.cores)}};
  if (row_axes(t.dims, t.form).size() > 1) knobs.set("row_axis", t.row_axis);
  if (runs_down(t.dims)) knobs.set("width", t.pitch);
  knobs.set("tile", i64(tile_elements(t)));
  knobs.set("buffers", t.input_slots);
  knobs.set("bypass_l2", t.bypass);
  add_fusion_knobs(t, knobs);
  return knobs;
}

void add_fusion_knobs(const Tiling& t, Fields& knobs) {
  if (!may_fuse(t.form)) return;
  knobs.set("fuse", t.fuse);
  knobs.set("unroll", t.unroll);
}

std::vector<UbRegion> regions_of(const Tiling& t) {
  const std::array<std::string, kAreaCount> names{"f32 tiles",
                                                  "statistics",
                                                  "broadcasts",
                                                  "mask",
                                                  "partners",
                                                  "folds",
                                                  "totals",
                                                  "flags",
                                                  buffered("results", t.output_slots),
                                                  buffered("outputs", t.output_slots),
                                                  buffered("inputs", t.input_slots)};
  return named_regions(t.areas, names);
}

Candidate candidate_of(const Problem& problem, const Device& device, const PlannedTiling& t) {
  Candidate candidate = candidate_with(t, crosses_cores(t) ? 1 : 0, t.deal.cores, knobs_of(t));
  candidate.crosses_cores = crosses_cores(t);
  flag_side_effects(candidate, t.bypass != 0, t.areas[kSync].bytes != 0);
  candidate.classes = classify_cores(i64(t.deal.cores), std::bind_front(core_key, std::cref(t)));
  const std::uint64_t items = end_item(t.deal, 0);
  const double elements = elements_before(t, ~t.dims.reduced, div_up(items, t.parts)) *
                          elements_before(t, t.dims.reduced, t.part_chunks);
  const std::int64_t tiles = i64(items * t.part_chunks * passes_of(t));
  const Work each =
      work_per_element(*t.plan, device, t.chunks == 1 && t.fuse == kOnMemory, t.fuse != kOnMemory);
  const bool by_row = !device.features().padded_copies;
  candidate.lower_bound_us =
      bound_of(problem, device, candidate.block_dim,
               {by_row && t.dims.extents[0] < t.grain ? 0 : elements * each.loaded_bytes,
                by_row ? 0 : elements * each.stored_bytes, elements * each.vector_cycles,
                static_cast<double>(tiles * device.scalar.call_cycles)});
  candidate.steps = tiles * instructions_of(*t.plan, t, device);
  return candidate;
}

Work whole_work(const Plan& plan, const Problem& problem, const Device& device) {
  const Form& form = plan.program.form;
  const auto elements = static_cast<double>(elements_of(plan.dims));
  const Work each = work_per_element(plan, device, true, device.features().vector_registers != 0);
  Work whole{.stored_bytes = elements * each.stored_bytes,
             .vector_cycles = elements * each.vector_cycles,
             .l2 = problem.l2};
  for (const Port& port : std::span(form.ports).first(form.inputs)) {
    if (!is_moved(port)) continue;
    const auto bytes = static_cast<double>(plan.tensors[port.tensor].bytes());
    whole.loaded_bytes += port.type == kBits ? elements / 8 : port.part == kAll ? bytes : bytes / 2;
  }
  return whole;
}

Members members_of(const Port& t) {
  return TILETUNE_MEMBERS(t, t.tensor, t.type, t.role, t.part, t.due);
}
Members members_of(const Needs& t) {
  return TILETUNE_MEMBERS(t, t.unroll, t.tiles, t.groups, t.tables, t.selects, t.pairs, t.stages);
}
Members members_of(const Layout& t) {
  return TILETUNE_MEMBERS(t, t.strides, t.second_half, t.fold, t.period);
}
Members members_of(const Dims& t) {
  return TILETUNE_MEMBERS(t, t.extents, t.layouts, t.layout_of, t.axes, t.reduced, t.attributes);
}
Members members_of(const Tiling& t) {
  return TILETUNE_MEMBERS(t, t.dims, t.form.inputs, t.form.outputs, t.form.tiles, t.form.groups,
                          t.form.tables, t.form.blocks, t.form.passes, t.form.reductions,
                          t.form.totals, t.form.selects, t.form.pairs, t.form.ports, t.form.needs,
                          t.deal, t.chunks, t.part_chunks, t.parts, t.row_axis, t.tile_rows,
                          t.pitch, t.grain, t.input_slots, t.output_slots, t.bypass, t.may_sync,
                          t.clears, t.by_scalars, t.fuse, t.unroll, t.areas);
}

}  // namespace tiletune::fused
