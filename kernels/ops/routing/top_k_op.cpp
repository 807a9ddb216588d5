#include "kernels/ops/routing/top_k_op.h"

#include "kernels/ops/routing/top_k.asc.h"
#include "kernels/ops/routing/top_k_host.h"
#include "kernels/ops/routing/top_k_reference.h"
#include "kernels/patterns/indexed/indexed_op.h"
#include "planner/search/axes.h"

namespace tiletune::top_k {
namespace {

const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

class TopKTiler final : public indexed::Tiler {
 public:
  TopKTiler(const Dims& dims, const Problem& problem, const Device& device)
      : d_(dims), problem_(problem), device_(device), target_(target_of(device)) {
    schedules.push_back({"", i64(d_.rows), i64(align_up(d_.columns, grain_of(d_))),
                         busy_cycles_of(d_),
                         is_gating(d_) ? 0 : i64(align_up(d_.k, grain_of(d_)))});
    reserved_bytes = i64(top_k::reserved_bytes(d_, target_));
    unavoidable = work_of(d_.rows);
    unavoidable.l2 = problem.l2;
  }

  [[nodiscard]] Candidate sketch(const Fields& knobs) const override {
    const Tiling t = make_tiling(
        d_, {knob_or(knobs, "cores", 1), knob_or(knobs, "tile", 1), knob_or(knobs, "buffers", 1)},
        target_);
    return candidate_with(t, 0, t.deal.cores,
                          {{"cores", i64(t.deal.cores)},
                           {"tile", std::int64_t{t.tile_rows} * t.pitch},
                           {"buffers", t.slots}});
  }

  void appraise(Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    const auto into_line = [](std::uint64_t bytes) { return i64(bytes % kLineBytes); };
    candidate.classes = classify_cores(candidate.block_dim, [&](std::int64_t core) {
      const std::uint64_t first = first_item(t.deal, core);
      return CoreKey{items_of(t.deal, core).size(), core + 1 == candidate.block_dim ? 1 : 0,
                     into_line(first * d_.columns * d_.element_bytes),
                     into_line(first * d_.k * d_.element_bytes)};
    });
    const std::uint64_t share = end_item(t.deal, 0);
    candidate.steps =
        i64(t.chunks * (share * (t.pitch / 64 + 1) + 20 * div_up(share, t.tile_rows)));
    Work first = work_of(share);
    if (target_.whole_blocks) first.loaded_bytes = 0;  // the scalar unit may fetch some
    candidate.lower_bound_us = bound_of(problem_, device_, candidate.block_dim, first);
  }

 private:
  // The sort of the first runs takes two records a cycle.
  [[nodiscard]] Work work_of(std::uint64_t row_count) const {
    const auto elements = static_cast<double>(row_count * d_.columns);
    return {.loaded_bytes = elements * d_.element_bytes, .vector_cycles = elements / 2};
  }

  Dims d_;
  const Problem& problem_;
  const Device& device_;
  Target target_;
};

class TopKOp final : public indexed::IndexedOp {
 public:
  TopKOp(OpInfo info, bool gates) : IndexedOp(std::move(info)), gates_(gates) {
    info_.knobs = {cores_knob(), tile_knob(), buffers_knob()};
  }

  void complete(Problem& problem) const override {
    check_call(problem, [&] {
      operators::require(problem.inputs.size() <= (gates_ ? 2U : 1U), "it has too many tensors");
      static_cast<void>(described(problem));
    });
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return {{"rows", i64(t.dims.rows)},
            {"rows_per_core", i64(t.deal.per_core)},
            {"tile_rows", t.tile_rows},
            {"pitch", t.pitch},
            {"chunks", t.chunks}};
  }

  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    const std::array<std::string, kAreaCount> names{"keys",
                                                    "positions",
                                                    "sorted lists",
                                                    "best so far",
                                                    "scores",
                                                    "f32 bias",
                                                    "folds",
                                                    "row table",
                                                    "offsets",
                                                    "picked",
                                                    "bias",
                                                    buffered("results", kResultSlots),
                                                    buffered("x", t.slots)};
    return named_regions(t.areas, names);
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return TILETUNE_MEMBERS(t, t.dims.rows, t.dims.columns, t.dims.k, t.dims.element_bytes,
                            t.dims.smallest, t.dims.scoring, t.dims.has_bias, t.dims.renormalizes,
                            t.dims.extra, t.dims.scale, t.dims.eps, t.deal, t.tile_rows, t.pitch,
                            t.chunks, t.slots, t.areas);
  }

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    using enum TensorSpec::Role;
    const auto [dims, shapes] = described(problem);
    std::vector<TensorSpec> all{{problem.inputs[0], gates_ ? "logits" : "x", kInput}};
    if (dims.has_bias != 0) all.push_back({problem.inputs[1], "bias", kInput});
    all.push_back({{shapes[0], problem.dtype()}, gates_ ? "weights" : "values", kOutput});
    all.push_back({{shapes[1], DType::kI32}, gates_ ? "experts" : "indices", kOutput});
    if (dims.extra == kAllScores) all.push_back({{shapes[2], DType::kF32}, "scores", kOutput});
    if (dims.extra == kPlaces) all.push_back({{shapes[2], DType::kI32}, "places", kOutput});
    return all;
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> arguments) const override {
    const std::size_t inputs = problem.inputs.size();
    const Tensors all{arguments[0], arguments[inputs - 1], arguments[inputs], arguments[inputs + 1],
                      arguments.back()};
    const Tiling& t = tiling_of(candidate);
    if (problem.dtype() == DType::kF32) return top_k::run<float>(all, t);
    if (problem.dtype() == DType::kF16) return top_k::run<half>(all, t);
    top_k::run<bfloat16_t>(all, t);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& /*info*/, const Features& /*chip*/,
                                      const Problem& problem) const override {
    const std::vector<TensorSpec> all = tensors(problem, {});
    const std::size_t inputs = problem.inputs.size();
    KernelSources made = sources_with(
        problem,
        {"kernels/ops/routing/top_k.asc.h", "top_k",
         fmt::format("const op::Tensors tensors{{{}, {}, {}, {}, {}}};", all[0].name,
                     inputs > 1 ? "bias" : "nullptr", all[inputs].name, all[inputs + 1].name,
                     all.size() > inputs + 2 ? all.back().name : "nullptr"),
         fmt::format("op::run<{}>(tensors, data);", indexed::device_type(problem.dtype()))},
        {"kernels/ops/routing/top_k_lookup.h", "top_k"},
        {"kernels/ops/routing/top_k_host.h",
         gates_ ? "describe_gating(inputs, {k, scoring, renormalize, scale, eps, extra})"
                : "describe_top_k(inputs[0], k, largest)"},
        gates_ ? std::vector<std::string>{"extra"} : std::vector<std::string>());
    if (inputs > 1) made.variant += "_bias";
    if (all.size() > inputs + 2) made.variant += "_" + all.back().name;
    return made;
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    return make_generator(problem, kind);
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return make_reference(problem, std::move(inputs));
  }

 private:
  [[nodiscard]] std::unique_ptr<indexed::Tiler> tiler(const Problem& problem,
                                                      const Device& device) const override {
    return std::make_unique<TopKTiler>(described(problem).dims, problem, device);
  }

  [[nodiscard]] operators::Described<Dims> described(const Problem& problem) const {
    const Fields& attrs = problem.attrs;
    const operators::Operands inputs = operands(problem);
    if (!gates_)
      return describe_top_k(inputs[0], attrs.integer("k"), attrs.integer("largest") != 0);
    return describe_gating(
        inputs, {attrs.integer("k"), attrs.text("scoring"), attrs.integer("renormalize") != 0,
                 static_cast<float>(attrs.real("scale")), static_cast<float>(attrs.real("eps")),
                 attrs.text("extra")});
  }

  bool gates_;
};

}  // namespace

Op make_selection(OpInfo info) {
  info.attributes = {{.name = "k", .meaning = "number of elements to find", .most = kMostK},
                     switch_of("largest", "find the largest, not the smallest", 1)};
  static const TopKOp kOp(std::move(info), false);
  return {kOp, &kOp};
}

Op make_gating(OpInfo info) {
  info.attributes = {
      {.name = "k", .meaning = "number of experts of a token", .most = kMostChosenExperts},
      choice_of("scoring", "how logits become scores", {"softmax", "sigmoid"}),
      switch_of("renormalize", "divide the chosen scores by their sum"),
      {.name = "scale",
       .meaning = "factor of the weights",
       .kind = Parameter::Kind::kReal,
       .fallback = 1.0},
      {.name = "eps",
       .meaning = "number added to the sum of the chosen scores",
       .kind = Parameter::Kind::kPositiveReal,
       .fallback = 1e-20},
      choice_of("extra", "third output", {"none", "scores", "places"})};
  static const TopKOp kOp(std::move(info), true);
  return {kOp, &kOp};
}

}  // namespace tiletune::top_k
