#include "kernels/patterns/indexed/moves_op.h"

#include <list>

#include "kernels/patterns/indexed/moves.asc.h"
#include "kernels/patterns/indexed/moves_reference.h"
#include "kernels/patterns/indexed/moves_tiler.h"

namespace tiletune::moves {

Members members_of(const Side& t) { return TILETUNE_MEMBERS(t, t.table_rows, t.index_bytes); }

namespace {

using enum Descriptor::Meaning;

const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

template <class T>
void weigh_by(DType weights, const Tensors& tensors, const Tiling& t) {
  weights == DType::kF32 ? weigh_rows<T, float>(tensors, t) : weigh_rows<T, T>(tensors, t);
}

class MovesOp final : public indexed::IndexedOp {
 public:
  MovesOp(OpInfo info, Descriptor descriptor)
      : IndexedOp(std::move(info)), op_(std::move(descriptor)) {}

  [[nodiscard]] std::vector<std::string> input_names(const Fields& /*attrs*/) const override {
    return op_.inputs;
  }

  void complete(Problem& problem) const override {
    check_call(problem, [&] {
      operators::require(problem.inputs.size() == op_.inputs.size(), name(), " takes ",
                         op_.inputs.size(), " tensors");
      complete_types(problem);
      check_limits(described(problem).dims);
    });
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return {{"rows", i64(t.dims.rows)}, {"row_bytes", i64(t.dims.row_bytes)},
            {"pieces", i64(t.pieces)},  {"items_per_core", i64(t.deal.per_core)},
            {"tile_rows", t.tile_rows}, {"pitch_bytes", t.pitch_bytes}};
  }

  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    const std::array<std::string, kAreaCount> names{"table",
                                                    "offsets",
                                                    "f32 rows",
                                                    "sums",
                                                    buffered("results", kResultSlots),
                                                    buffered("rows", t.slots)};
    return named_regions(t.areas, names);
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return TILETUNE_MEMBERS(t, t.dims.rows, t.dims.row_bytes, t.dims.indices, t.dims.slab_moves,
                            t.dims.spread, t.dims.from, t.dims.to, t.dims.element_bytes,
                            t.dims.lanes, t.dims.terms, t.dims.weighs, t.dims.adds, t.dims.wraps,
                            t.deal, t.pieces, t.key, t.pitch_bytes, t.tile_rows, t.slots, t.areas);
  }

  [[nodiscard]] Range units_of_core(const Candidate& candidate, std::int64_t core) const override {
    const Tiling& t = tiling_of(candidate);
    const Range items = items_of(t.deal, core);
    return {items.begin / i64(t.pieces), ceil_div(items.end, i64(t.pieces))};
  }

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    using Use = TensorSpec::Use;
    std::vector<TensorSpec> all;
    for (const TensorType& input : problem.inputs) {
      const std::size_t id = all.size();
      all.push_back({input, op_.inputs[id], TensorSpec::Role::kInput});
      if (op_.is_index(id)) all[id].use = Use::kIndices;
    }
    for (const std::size_t target : op_.targets) {
      all[target].use = Use::kTable;
      if (op_.meaning == kAdd) all[target].neutral = 0;
      TensorSpec output = all[target];
      output.role = TensorSpec::Role::kOutput;
      output.updates = target;
      all.push_back(std::move(output));
    }
    if (!op_.targets.empty()) return all;
    if (op_.meaning != kCombine) all[op_.sources[0]].use = Use::kTable;
    all.push_back(
        {{described(problem).outputs[0], data_type(problem)}, "y", TensorSpec::Role::kOutput});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> arguments) const override {
    const auto address = [&](std::optional<std::size_t> id) {
      return id ? arguments[*id] : nullptr;
    };
    const Tensors all{{arguments[op_.sources[0]], arguments[op_.sources.back()]},
                      {arguments[op_.inputs.size()], arguments.back()},
                      address(op_.source_indices),
                      address(op_.target_indices),
                      address(op_.weights)};
    const Tiling& t = tiling_of(candidate);
    if (op_.weights) {
      const DType type = data_type(problem), weights = problem.inputs[*op_.weights].dtype;
      if (type == DType::kF32) return weigh_rows<float, float>(all, t);
      if (type == DType::kF16) return weigh_by<half>(weights, all, t);
      return weigh_by<bfloat16_t>(weights, all, t);
    }
    if (op_.meaning == kAdd)
      return t.key == kDirect ? add_rows<kDirect>(all, t) : add_rows<kResident>(all, t);
    if (t.key == kDirect) return copy_rows<kDirect>(all, t);
    if (t.key == kPacked) return copy_rows<kPacked>(all, t);
    t.key == kResident ? copy_rows<kResident>(all, t) : copy_rows<kVector>(all, t);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& /*info*/, const Features& /*chip*/,
                                      const Problem& problem) const override {
    const auto spelt = [&](std::optional<std::size_t> id) {
      return id ? op_.inputs[*id] : "nullptr";
    };
    const auto target = [&](bool is_last) {
      return op_.targets.empty() ? "y" : spelt(is_last ? op_.targets.back() : op_.targets[0]);
    };
    KernelSources::Kernel kernel{
        "kernels/patterns/indexed/moves.asc.h",
        "moves",
        fmt::format("const op::Tensors tensors{{{{{}, {}}}, {{{}, {}}}, {}, {}, {}}};",
                    spelt(op_.sources[0]), spelt(op_.sources.back()), target(false), target(true),
                    spelt(op_.source_indices), spelt(op_.target_indices), spelt(op_.weights)),
        op_.meaning == kAdd ? "op::add_rows<{}>(tensors, data);"
                            : "op::copy_rows<{}>(tensors, data);",
        {{kDirect, "kDirect"}}};
    if (op_.weights) {
      kernel.run = fmt::format("op::weigh_rows<{}, {}>(tensors, data);",
                               indexed::device_type(data_type(problem)),
                               indexed::device_type(problem.inputs[*op_.weights].dtype));
    } else if (op_.meaning == kAdd) {
      kernel.keys.push_back({kResident, "kResident"});
    } else if (op_.targets.empty()) {
      kernel.keys.insert(kernel.keys.end(),
                         {{kPacked, "kPacked"}, {kResident, "kResident"}, {kVector, "kVector"}});
    }
    return sources_with(problem, std::move(kernel),
                        {"kernels/patterns/indexed/moves_lookup.h", "moves"},
                        {"kernels/patterns/indexed/moves_host.h", op_.describing});
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    return make_generator(op_, problem, kind);
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return make_reference(op_, problem, std::move(inputs));
  }

 private:
  [[nodiscard]] std::unique_ptr<indexed::Tiler> tiler(const Problem& problem,
                                                      const Device& device) const override {
    return make_tiler(described(problem).dims, problem, device);
  }

  [[nodiscard]] operators::Moves described(const Problem& problem) const {
    const bool has_axis = problem.attrs.find("axis") != nullptr;
    return op_.describe(operands(problem), has_axis ? problem.attrs.integer("axis") : 0);
  }

  [[nodiscard]] DType data_type(const Problem& problem) const {
    return problem.inputs[op_.sources[0]].dtype;
  }

  void check_limits(const Dims& d) const {
    operators::require(move_count(d) * d.lanes <= kMostCopies || (can_pick(d) && is_valid(d)),
                       "it takes ", move_count(d) * d.lanes,
                       " copies of a row, and the limit for emulation is 2^22");
    operators::require(larger(d.from.table_rows, d.to.table_rows) <= INT32_MAX,
                       "its table has more than 2^31 rows");
    operators::require(
        (op_.meaning != kScatter && op_.meaning != kFillSlots) || d.rows <= d.to.table_rows,
        "it has more indices than there are rows, so some would overwrite others");
  }

  // One type for all inputs is that of the data, and leaves the indices at i32.
  void complete_types(Problem& problem) const {
    const DType type = data_type(problem);
    const bool has_one =
        std::ranges::count(problem.inputs, type, &TensorType::dtype) == std::ssize(problem.inputs);
    for (std::size_t id = 0; id < problem.inputs.size(); ++id) {
      DType& own = problem.inputs[id].dtype;
      const auto refuse = [&](std::string_view wanted) {
        return InputError("dtype", fmt::format("{} is {}", op_.inputs[id], tiletune::name(own)),
                          fmt::format("Make it {}", wanted));
      };
      if (op_.is_index(id)) {
        if (own == DType::kI32 || own == DType::kI64) continue;
        if (!has_one) throw refuse("i32 or i64");
        own = DType::kI32;
      } else if (op_.meaning == kAdd && own != DType::kF32) {
        throw refuse("f32, since each addition in memory is rounded to the type");
      } else if (op_.meaning == kCombine && !is_float(own)) {
        throw refuse("f16, bf16 or f32");
      } else if (own != type && !(id == op_.weights && own == DType::kF32)) {
        throw refuse(fmt::format("{}, like {}", tiletune::name(type), op_.inputs[op_.sources[0]]));
      }
    }
  }

  Descriptor op_;
};

}  // namespace

Op make_op(OpInfo info, Descriptor descriptor) {
  using enum DType;
  info.dtypes = {kF16, kBf16, kF32, kI8, kU8, kI16, kI32, kI64, kBool};
  if (descriptor.meaning == kCombine) info.dtypes = {kF16, kBf16, kF32, kI32, kI64};
  if (descriptor.meaning == kAdd) info.dtypes = {kF32, kI32, kI64};
  info.mixes_dtypes = true;
  info.knobs = {choice_of("schedule", "how rows pass through UB", kScheduleNames), cores_knob(),
                tile_knob(), buffers_knob()};
  for (ProfilerType& type : info.profiler_types) {
    type.read = [own = std::move(type.read)](const Task& task, Reading& reading) {
      if (own) own(task, reading);
      indexed::require_plain_formats(reading);
      reading.assumed.emplace_back("indices");
    };
  }
  static std::list<MovesOp> all;
  const MovesOp& op = all.emplace_back(std::move(info), std::move(descriptor));
  return {op, &op};
}

}  // namespace tiletune::moves
