#include "planner/patterns/rows/tiler.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "planner/npu/areas.h"
#include "planner/npu/fusion.h"

namespace tiletune::rows {
namespace {

bool runs_in_registers(const Tiling& t) {
  return t.unroll != 0 || (t.needs.has_registers != 0 && is_vendors(t.schedule));
}

void fill_vendors_structs(const VendorCall& call, Tiling& t, std::int64_t last_round_rows) {
  const std::uint64_t last_share = t.deal.items - first_item(t.deal, t.deal.cores - 1);
  const std::array<std::uint64_t, 3> tiles{
      t.tile_rows, t.deal.cores > 1 ? t.deal.per_core % t.tile_rows : 0, last_share % t.tile_rows};
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const std::int64_t rows = i64(tiles[i]);
    if (rows == 0) continue;
    const Rounds rounds{std::min({rows, i64(t.round_rows), i == 0 ? rows : last_round_rows}),
                        i64(stack_bytes(t)), rows};
    std::uint32_t* word = &t.api[i * kApiWords];
    for (const Field& field : call.fields(call_of(t).on(rows), rounds)) {
      const double* real = std::get_if<double>(&field.value);
      *word++ = real != nullptr ? std::bit_cast<std::uint32_t>(static_cast<float>(*real))
                                : u32(std::get<std::int64_t>(field.value));
    }
  }
}

double barrier_cycles(const Tiling& t, const Device& device) {
  return crosses_cores(t) ? device.sync.all_cores_us * device.clock_mhz : 0;
}

}  // namespace

Tiler::Tiler(const Descriptor& op, const Problem& problem, const Device& device)
    : op(op),
      problem(problem),
      device(device),
      needs{op.applies,
            u32(std::ssize(op.parameters)),
            u32(std::ssize(op.results)),
            op.spare_tiles,
            op.takes_columns,
            op.applies && op.merges_early,
            device.features().vector_registers > 0,
            op.fuses && device.features().vector_registers > 0},
      dims(dims_of(op, problem)),
      target(target_of(device)) {}

bool Tiler::widens_for(const VendorCall& call) const {
  return problem.dtype() == DType::kBf16 || (problem.dtype() == DType::kF16 && !call.takes_f16);
}

bool Tiler::may_destroy_x(const VendorCall& call) const {
  const Value* permission = problem.attrs.find("reuse_source");
  return problem.scope != Scope::kCall || widens_for(call) ||
         (permission != nullptr && *permission != Value(0));
}

std::optional<VendorCall::Flaw> Tiler::flaw_of(const Tiling& t) const {
  const VendorCall& call = function_of(op, t);
  const Call tile = call_of(t);
  if (call.needs_finite_padding && tile.K != tile.H && t.pack == 0 &&
      !device.features().padded_copies)
    return VendorCall::Flaw{"an infinity in the next row, which fills the padding, becomes a NaN"};
  return call.flaw(problem);
}

Tiling Tiler::tiling(Knobs knobs, bool option) const {
  if (!is_vendors(knobs.schedule)) {
    Tiling t = cut_up(needs, dims, knobs, target);
    lay_out(t, target);
    return t;
  }
  const VendorCall& call = knobs.second != 0 ? *op.second_call : *op.call;
  if (widens_for(call) && knobs.schedule != kApiChunks)
    knobs.widens =
        !op.applies || call.works_in_place({dims, option, needs.has_registers != 0}) ? 1 : 2;
  Tiling t = cut_up(needs, dims, knobs, target);
  t.api_option = option;
  lay_out(t, target, call.used_bytes(call_of(t), t.round_rows));
  return t;
}

std::int64_t Tiler::scratch_bytes(const Tiling& t) const {
  return i64(is_vendors(t.schedule) && function_of(op, t).uses_select && needs.has_registers == 0
                 ? kScratchBytes
                 : reserved_bytes(t, target));
}

// Vector cycles for every 64 elements, at the least. An op that only sums does so with `sum`.
double Tiler::repeat_cycles(CostClass sum) const {
  using enum CostClass;
  const auto of = [&](CostClass which) {
    return static_cast<double>(device.cost(which).repeat_cycles);
  };
  const double cast = dims.element_bytes == 4 ? 0 : of(kCast);
  if (!op.applies) return cast + of(sum);
  double cycles = 2 * cast;
  for (const CostClass step : op.costs.steps) cycles += of(step);
  if (dims.length == 1 || dims.inner > 1) return cycles;
  return cycles +
         op.costs.reductions * std::min({of(kBlockSum), of(kBlockMax), of(kAdd), of(kSimple)}) / 2;
}

// The same in registers, where each of our passes loads and casts x anew. Of the vendor's call, all
// that is sure is that it loads x and stores y.
double Tiler::register_repeat_cycles(bool is_vendors_call) const {
  if (is_vendors_call)
    return fused_cycles(device, {.accesses = op.applies ? 2 : 1}) *
           static_cast<double>(dims.element_bytes) / 4;
  const int accesses = op.applies ? op.costs.reductions + 2 : 1;
  return fused_cycles(device,
                      {op.costs.in_registers, dims.element_bytes == 4 ? 0 : accesses, accesses});
}

Work Tiler::whole_work() const {
  const auto elements = static_cast<double>(dims.rows * dims.length * dims.inner);
  const double bytes = elements * static_cast<double>(dims.element_bytes);
  const double cycles =
      elements / 64 *
      std::min(repeat_cycles(CostClass::kBlockSum), repeat_cycles(CostClass::kRepeatSum));
  Work whole{.loaded_bytes = bytes,
             .stored_bytes = op.applies ? bytes : bytes / static_cast<double>(dims.length),
             .vector_cycles = !op.applies && dims.inner > 1 ? cycles / 2 : cycles,
             .l2 = problem.l2};
  if (needs.has_registers != 0)
    whole.vector_cycles =
        std::min(whole.vector_cycles, elements / 64 * register_repeat_cycles(op.call != nullptr));
  return whole;
}

Candidate Tiler::candidate(Tiling t, std::int64_t last_round_rows) const {
  if (is_vendors(t.schedule) && function_of(op, t).has_rounds)
    fill_vendors_structs(function_of(op, t), t, last_round_rows);
  Candidate made = candidate_with(t, t.schedule, t.deal.cores, knobs_of(op, t));
  made.drop_in = is_vendors(t.schedule);

  made.crosses_cores = crosses_cores(t);
  flag_side_effects(made, t.bypass != 0, t.areas[kSync].bytes != 0);
  made.classes = t.schedule == kColumns || (op.applies && t.parts > 1)
                     ? every_core(made.block_dim)
                     : classes_of(t.deal, dims.length * dims.element_bytes);
  if (t.schedule == kColumns) {
    describe_columns(made, t);
  } else {
    op.applies ? describe_applying(made, t) : describe_summing(made, t);
  }
  return made;
}

void Tiler::describe_columns(Candidate& candidate, const Tiling& t) const {
  const std::int64_t items = i64(end_item(t.deal, 0));
  const std::int64_t tiles =
      items * i64(strip_chunks(t)) * (op.applies && strip_chunks(t) > 1 ? 3 : 1);
  const bool by_row = !device.features().padded_copies;
  candidate.steps = tiles * (40 + (by_row ? 2 * std::int64_t{t.tile_rows} : t.tile_rows / 4));
  const std::uint64_t columns = items / strips_of(t) * dims.inner + items % strips_of(t) * t.pitch;
  candidate.lower_bound_us =
      bound_of(problem, device, candidate.block_dim,
               {static_cast<double>(dims.length * columns * dims.element_bytes), 0, 0,
                static_cast<double>(tiles * device.scalar.call_cycles)});
}

void Tiler::describe_applying(Candidate& candidate, const Tiling& t) const {
  const std::int64_t rows = i64(end_item(t.deal, 0));
  const auto elements = static_cast<double>(t.parts > 1 ? t.part_elements : rows * dims.length);
  const std::int64_t tiles = t.schedule == kStream
                                 ? rows * i64(part_chunks(t))
                                 : ceil_div(rows, candidate.drop_in ? t.round_rows : t.tile_rows);
  const double barrier = barrier_cycles(t, device);
  const double vector_cycles =
      runs_in_registers(t)
          ? elements / 64 * register_repeat_cycles(candidate.drop_in)
          : elements / 64 * repeat_cycles(CostClass::kBlockSum) +
                static_cast<double>(tiles * op.costs.barriers) * least_drain_cycles(device);
  const double bytes = elements * static_cast<double>(dims.element_bytes);
  candidate.lower_bound_us =
      bound_of(problem, device, candidate.block_dim,
               {bytes, target.whole_blocks ? 0 : bytes, vector_cycles + barrier, 0, barrier});
  // Roughly, the instructions that one row adds to its tile.
  const std::int64_t copies = slot_pitch(t) == dims.length || is_call(t.schedule) ? 0
                              : device.features().padded_copies || t.pack != 0    ? 1
                                                                                  : 40;
  const std::int64_t arithmetic = candidate.drop_in ? function_of(op, t).row_steps(call_of(t))
                                  : t.unroll == 0 && t.pitch > 64 * t.tile_rows ? 6
                                                                                : 0;
  candidate.steps = 50 * tiles + rows * (copies + arithmetic);
}

void Tiler::describe_summing(Candidate& candidate, const Tiling& t) const {
  const auto start_of = [&](std::uint64_t item) {
    return item / t.parts * dims.length + item % t.parts * t.part_elements;
  };
  if (t.schedule == kSplit) {
    candidate.classes = classify_cores(candidate.block_dim, [&](std::uint64_t core) {
      const std::uint64_t first = first_item(t.deal, core);
      const std::uint64_t end = end_item(t.deal, core);
      const std::int64_t role = core == 0 ? 1 : end == t.deal.items ? 2 : 0;
      return CoreKey{i64(end - first), i64(start_of(end) - start_of(first)),
                     i64(start_of(first) * dims.element_bytes % kLineBytes),
                     t.deal.per_core == 1 ? 0 : i64(first % t.parts), role};
    });
  }
  const std::int64_t items = i64(end_item(t.deal, 0));
  const auto elements = static_cast<double>(start_of(items));
  const std::int64_t tiles = takes_whole_rows(t.schedule)
                                 ? ceil_div(items, t.tile_rows)
                                 : std::max(items, i64(start_of(items) / t.pitch));
  const bool sums_repeats = candidate.drop_in && function_of(op, t).sums_by_row;
  const bool is_one_call = t.schedule == kApi || t.schedule == kApiCall;
  const bool by_row = is_one_call && sums_repeats && needs.has_registers == 0;
  const Cycles cast_drain =
      dims.element_bytes == 4 ? 0 : device.cost(CostClass::kCast).drain_cycles;
  const Cycles drains =
      by_row ? items * op.call->row_drain_cycles(call_of(t), device) : tiles * cast_drain;
  // The call's option may be to sum in f16, with no cast and twice the lanes.
  const double repeats = elements / (by_row && t.api_option != 0 ? 256 : 64);
  const double barrier = barrier_cycles(t, device);
  const double vector_cycles =
      runs_in_registers(t)
          ? repeats * register_repeat_cycles(candidate.drop_in)
          : repeats * repeat_cycles(sums_repeats ? CostClass::kRepeatSum : CostClass::kBlockSum) +
                static_cast<double>(drains);
  candidate.lower_bound_us = bound_of(
      problem, device, candidate.block_dim,
      {elements * static_cast<double>(dims.element_bytes), 0, vector_cycles + barrier,
       static_cast<double>((by_row ? items : tiles) * device.scalar.call_cycles), barrier});
  candidate.steps =
      20 * tiles + (is_one_call ? items * function_of(op, t).row_steps(call_of(t)) : 0);
}

Fields knobs_of(const Descriptor& op, const Tiling& t) {
  const bool applies = t.needs.applies != 0;
  Fields knobs{
      {"schedule", kScheduleNames[t.schedule]},
      {"cores", i64(t.deal.cores)},
      {"tile", i64(takes_whole_rows(t.schedule) ? t.tile_rows * t.dims.length : tile_elements(t))},
      {"buffers", t.input_slots}};
  if (t.schedule == (applies ? kStream : kSplit)) knobs.set("parts", t.parts);
  if (t.list != 0) knobs.set("list", t.list);
  if (t.schedule == kColumns) knobs.set("width", t.pitch);
  if (t.round_rows != 0) knobs.set("round", t.round_rows);
  if (t.api_second != 0) knobs.set(op.second_call->knob, 1);
  const bool is_usual = applies && t.schedule == kBatch;
  const bool may_pack = t.unroll != 0 ? t.schedule == kBatch && t.gather == 0 : is_usual;
  if (may_pack || t.pack != 0) knobs.set("pack", t.pack);
  if (is_usual || t.bypass != 0) knobs.set("bypass_l2", t.bypass);
  if (t.needs.fuses != 0 && !is_vendors(t.schedule)) knobs.set("fuse", t.unroll != 0 ? 1 : 0);
  if (t.unroll != 0) knobs.set("unroll", t.unroll);
  if (t.gather != 0) knobs.set("gather", 1);
  return knobs;
}

std::vector<UbRegion> regions_of(const Descriptor& op, const Tiling& t) {
  std::string parameters;
  for (const ColumnParameter& one : op.parameters)
    parameters += (parameters.empty() ? "" : " and ") + one.name;
  const std::string results = fmt::to_string(fmt::join(op.results, " and "));
  std::array<std::string, kAreaCount> names{
      is_vendors(t.schedule) ? "temp" : "work",
      "squares",
      "folds",
      "statistics",
      op.applies ? "list" : "partials",
      "f32 " + parameters,
      "offsets",
      op.applies ? "collected" : "sums",
      "flags",
      buffered(results.c_str(), op.applies ? 1 : t.output_slots),
      parameters,
      buffered("y", t.output_slots),
      buffered("x", t.input_slots)};
  if (t.schedule == kApi || t.schedule == kApiCall) {
    names[kSpare] = "f32 rows";
    names[kStatistics] = "f32 " + results;
    names[kFolds] = "padded rows";
    names[kList] = "padding offsets";
  }
  return named_regions(t.areas, names);
}

}  // namespace tiletune::rows
