#include "kernels/patterns/call/call_op.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/npu/subject.h"
#include "kernels/patterns/call/reference.h"
#include "kernels/patterns/call/sources.h"
#include "kernels/patterns/call/space.h"
#include "planner/npu/areas.h"
#include "planner/temp_sizes/answers.h"

namespace tiletune::call {
namespace {

const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

OpInfo info_of(const Parts& parts) {
  const Descriptor& op = parts.descriptor;
  OpInfo info{.name = op.name,
              .summary = op.summary,
              .dtypes = {},
              .attributes = {switch_of("reuse_source", "permission to destroy the input")},
              .knobs = {cores_knob(),
                        tile_knob(),
                        buffers_knob(),
                        {.name = "temp",
                         .meaning = "bytes of the temp buffer",
                         .least = 0,
                         .most = 1 << 20},
                        bypass_knob()},
              .library_function = op.function.name};
  for (const auto& [type, call] : parts.calls) info.dtypes.push_back(type);
  info.attributes.insert(info.attributes.end(), op.attributes.begin(), op.attributes.end());
  return info;
}

class Kernels final : public OpKernels {
 public:
  explicit Kernels(const Parts& parts) : parts_(parts) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& /*candidate*/) const override {
    return Matrix(parts_.descriptor, problem).specs();
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    const auto typed = std::ranges::find_if(
        parts_.calls, [&](const auto& one) { return one.first == problem.dtype(); });
    Loop(at.data(), tiling_of(candidate)).run(typed->second);
  }

  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& /*problem*/) const override {
    return sources_of(parts_, info, chip);
  }

  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    return test_data({parts_.descriptor, problem}, kind);
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& /*candidate*/,
                                                     InputReader inputs) const override {
    return make_reference({parts_.descriptor, problem}, std::move(inputs));
  }

 private:
  const Parts& parts_;
};

class Planner final : public OpPlanner {
 public:
  explicit Planner(Parts given) : OpPlanner(info_of(given)), parts(std::move(given)) {}

  void complete(Problem& problem) const override {
    const std::size_t rank = parts.descriptor.rank;
    // One shape stands for all inputs, but giving it for each is no mistake.
    if (std::ranges::count(problem.inputs, problem.inputs[0]) == std::ssize(problem.inputs) &&
        problem.inputs.size() <= parts.descriptor.signature.inputs.size())
      problem.inputs.resize(1);
    if (problem.inputs.size() == 1 && (rank == 0 || problem.shape().size() == rank)) return;
    throw InputError(shape_field(problem),
                     fmt::format("{} takes one shape{}", name(),
                                 rank == 0 ? "" : fmt::format(", of rank {}", rank)),
                     "Give the shape of one input, with its axes merged as needed");
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const Matrix matrix(parts.descriptor, problem);
    const auto need = [&](std::int64_t rows, std::int64_t columns) {
      return matrix.need_of(matrix.tile(rows, columns, device.features()));
    };
    return temp_sizes_of({need, i64(matrix.dims.rows), i64(matrix.dims.columns),
                          !matrix.signature.is_flat() && !matrix.op.is_sized_by_elements},
                         problem, device, budget);
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const TempSizes sizes = temp_sizes(problem, device, {});
    const std::int64_t bytes = budget.value_or(sizes.sound.max_bytes);
    if (bytes < sizes.sound.min_bytes) {
      return {std::nullopt,
              "empty",
              {fmt::format("the call needs at least {} B", with_commas(sizes.sound.min_bytes))}};
    }
    if (sizes.sound.max_bytes > UINT32_MAX) return {std::nullopt, "overflow", sizes.warnings};
    Fields fields{{"min_bytes", sizes.stock.min_bytes}, {"max_bytes", sizes.stock.max_bytes}};
    const Matrix matrix(parts.descriptor, problem);
    const Tile whole = matrix.tile_of(i64(units_of(matrix.dims)), device.features());
    if (const char* why = matrix.op.limit ? matrix.op.limit(whole) : nullptr)
      return {std::nullopt, "refused", {why}};
    if (matrix.op.tiling) {
      host::platform.features = &device.features();
      for (const Field& field :
           matrix.op.tiling(whole, u32(std::min<std::int64_t>(bytes, UINT32_MAX))).fields())
        fields.set(field.name, field.value);
    }
    return {fields, "ok", sizes.warnings};
  }

  [[nodiscard]] Baseline baseline(const Problem& problem, const Device& device,
                                  Budget budget) const override {
    const std::unique_ptr<Tilings> all = tilings(problem, device);
    return in_each_loop(device, all->work(), [&](const StockLoop& loop) {
      const bool is_one_call = all->families[0].axes.size() == 1;
      Baseline way{fmt::format("the library's {}{}", info_.library_function,
                               is_one_call ? " with all the temp buffer that it can use"
                                           : " in an even, double-buffered split" + loop.name),
                   std::nullopt,
                   true,
                   {}};
      if (std::optional<Candidate> usual = all->usual_way(loop, budget)) {
        const std::vector<UbRegion> regions = ub_map(*usual);
        adopt(way, std::move(*usual), regions, device);
      } else {
        way.warnings.emplace_back("stock cannot run: not even its smallest call fits");
      }
      return way;
    });
  }

  [[nodiscard]] std::unique_ptr<Space> space(const Problem& problem,
                                             const Device& device) const override {
    return tilings(problem, device);
  }

  [[nodiscard]] double floor_us(const Problem& problem, const Device& device) const override {
    return floor_of(problem, device, tilings(problem, device)->work());
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return {{"tile_rows", i64(cuts_rows(t.dims) ? t.tile_units : t.dims.rows)},
            {"tile_columns", i64(cuts_rows(t.dims) ? t.dims.columns : t.tile_units)},
            {"tiles", i64(t.deal.items)},
            {"tiles_per_core", i64(t.deal.per_core)},
            {"buffers", t.buffers},
            {"temp_bytes", t.temp_bytes}};
  }

  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return regions_of(tiling_of(candidate));
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return TILETUNE_MEMBERS(t, t.dims.rows, t.dims.columns, t.dims.split, t.dims.element_bytes,
                            t.dims.attributes, t.form.inputs, t.form.tensors, t.form.grain,
                            t.form.extents, t.form.element_bytes, t.deal, t.tile_units, t.pads_tail,
                            t.buffers, t.bypass, t.in_ub, t.temp_bytes, t.areas, t.full_tiling,
                            t.tail_tiling);
  }

  [[nodiscard]] Range units_of_core(const Candidate& candidate, std::int64_t core) const override {
    const Tiling& t = tiling_of(candidate);
    if (t.dims.split == kColumns || t.dims.split == kWhole) return {0, 1};
    const Range tiles = items_of(t.deal, core);
    return {tiles.begin * t.tile_units, std::min(tiles.end * t.tile_units, i64(units_of(t.dims)))};
  }

  Parts parts;
  Kernels kernels{parts};

 private:
  [[nodiscard]] std::unique_ptr<Tilings> tilings(const Problem& problem,
                                                 const Device& device) const {
    check_emulable(problem, device);
    const Matrix matrix(parts.descriptor, problem);
    if (matrix.dims.split == kColumns) check_stride(problem, matrix.dims.columns);
    const TypeSet types = matrix.op.function.types_on(device.features().npu_arch);
    if (!types.has(problem.dtype())) {
      throw InputError(
          "device",
          fmt::format(
              "the vendor's library has no {}{} for {}", info_.library_function,
              types.is_empty() ? "" : fmt::format(" of {}", tiletune::name(problem.dtype())),
              device.name),
          "Choose another device, such as ascend910b1");
    }
    require_answer(name(),
                   matrix.op.need(matrix.tile_of(i64(units_of(matrix.dims)), device.features())));
    return std::make_unique<Tilings>(
        matrix, device, [&](const Problem& tile, const Candidate& one) {
          const NpuSubject subject(*this, kernels, tile, std::make_shared<Device>(device));
          return subject.execute(one, {.cores = one.classes}).slowest;
        });
  }
};

}  // namespace

Op make_op(Parts parts) {
  // Ops are made once, while the list of all is.
  static std::deque<Planner> planners;
  const Planner& planner = planners.emplace_back(std::move(parts));
  return {planner, &planner.kernels};
}

const Descriptor* descriptor_of(const Op& op) {
  const auto* planner = dynamic_cast<const Planner*>(&op.planner);
  return planner == nullptr ? nullptr : &planner->parts.descriptor;
}

}  // namespace tiletune::call
