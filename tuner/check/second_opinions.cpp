#include "tuner/check/second_opinions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/judge/element_codec.h"
#include "kernels/project/launch/launch.h"
#include "planner/user/planner.h"

namespace tiletune::check {
namespace {

using project::Call;
using project::Operand;

// A longer sum in 16 bits may stall, and so depend on how it is split.
constexpr std::int64_t kLongestSteadySum = 512;

bool holds_any(const std::string& name, std::initializer_list<const char*> words) {
  const std::string letters = project::letters_of(name);
  return std::ranges::any_of(words,
                             [&](const char* word) { return letters.find(word) != letters.npos; });
}

bool is_plain_float(DType type) { return type <= DType::kF32; }

std::vector<float> floats_of(const Array& array) {
  std::vector<float> values(array.elements.size() / size_bytes(array.dtype));
  decode_elements(array.dtype, array.elements.data(), values);
  return values;
}

struct Disagreement {
  std::int64_t elements = 0;
  std::int64_t of_elements = 0;
  std::string first{};
};

Disagreement disagreement_of(const Array& ours, const Array& theirs) {
  constexpr float kGrossShare = 0.25F;
  constexpr float kLeastScale = 0.25F;  // test data is about 1, so less may be cancellation
  if (ours.is_input || !is_plain_float(ours.dtype) || !is_plain_float(theirs.dtype) ||
      ours.shape != theirs.shape || ours.elements.empty() || theirs.elements.empty() ||
      ours.elements == theirs.elements)
    return {};
  const std::vector<float> a = floats_of(ours);
  const std::vector<float> b = floats_of(theirs);
  Disagreement found{0, std::ssize(a)};
  for (std::size_t i = 0; i < a.size(); ++i) {
    const float scale = std::max({std::abs(a[i]), std::abs(b[i]), kLeastScale});
    if (!std::isfinite(a[i] - b[i]) || std::abs(a[i] - b[i]) <= kGrossShare * scale) continue;
    if (found.elements++ == 0)
      found.first = fmt::format("{}[{}] is {:.4g}, but {:.4g}", ours.name, i, a[i], b[i]);
  }
  return found;
}

class Panel {
 public:
  Panel(const SharedProject& project, const Call& call, const Checked& checked, Way way)
      : project_(project),
        call_(call),
        checked_(checked),
        answer_(project::answer_of(checked.outcome->candidate)),
        way_(way) {
    way_.effort.shows_prints = false;
  }

  // The result must not depend on how the work is split.
  [[nodiscard]] std::optional<emu::Fault> on_a_smaller_chip() const {
    fe::PlatFormInfos smaller = project_->platform();
    smaller.vector_cores =
        u32(std::clamp<std::int64_t>(answer_.block_dim / 2, 1, smaller.vector_cores));
    smaller.cube_cores = std::min(smaller.cube_cores, smaller.vector_cores);
    smaller.ub_bytes = round_down(i64(smaller.ub_bytes) / 2, 1024);
    const framework::Answer other = project_->ask(framework::Question::kTile, call_, smaller);
    if ((other.tiling_data == answer_.tiling_data && other.block_dim == answer_.block_dim) ||
        user::instance_of(project::candidate_of(*project_, call_, other)).defines !=
            user::instance_of(checked_.outcome->candidate).defines)
      return std::nullopt;
    Way way = way_;
    way.answer = &other;
    const Disagreement found = compare_with(run_call(project_, call_, way));
    if (found.elements == 0) return std::nullopt;
    return fault(answer_.block_dim_place,
                 fmt::format("the result depends on the tiling: {} if the host code is told of {} "
                             "cores and half the UB",
                             found.first, smaller.vector_cores));
  }

  // Where the key alone tells the kernel its type, that of f16 runs without a fault on bf16.
  [[nodiscard]] std::optional<emu::Fault> in_another_type() const {
    constexpr std::int64_t kLeastCompared = 16;
    const user::Sources& sources = *project_->kernel()->sources;
    const project::GraphType* ours = call_.inputs[0].type;
    const auto names_its_type = [&](const auto& port) {
      return sources.mention("DTYPE_" + upper_case(port.first)) ||
             sources.mention("ORIG_DTYPE_" + upper_case(port.first));
    };
    if (size_bytes(ours->stored_as) != 2 || !sources.mention("TILING_KEY_IS") ||
        std::ranges::any_of(call_.port_types, names_its_type) || !call_.data_files.empty())
      return std::nullopt;
    for (const char* type : {"f32", ours->stored_as == DType::kF16 ? "bf16" : "f16"}) {
      const std::optional<Call> other = retyped(ours, project::graph_type_named(type));
      if (!other) continue;
      const Disagreement found = compare_with(run_call(project_, *other, way_));
      if (found.elements < kLeastCompared || 2 * found.elements < found.of_elements) break;
      return fault(answer_.tiling_key_place,
                   fmt::format("{} on the same inputs as {}, and most elements differ as much; the "
                               "tiling key {} may lead to the branch of another type",
                               found.first, type, answer_.tiling_key));
    }
    return std::nullopt;
  }

  // A reduction that drops a tail still writes all its output.
  [[nodiscard]] std::optional<emu::Fault> with_other_ends() const {
    const Array& input = checked_.arrays[0];
    const std::int64_t count = element_count(input.shape);
    if (!reduces_all_of(input) || matters(count - 1) || !matters(0)) return std::nullopt;
    return fault(answer_.block_dim_place,
                 fmt::format("a tail is dropped: no result changes with the last element, {}[{}]",
                             input.name, count - 1));
  }

 private:
  [[nodiscard]] static emu::Fault fault(const framework::Place& place, const std::string& text) {
    return project::fault_at(place, emu::FaultCode::kTiling, emu::Severity::kError, text);
  }

  [[nodiscard]] Disagreement compare_with(const Checked& other) const {
    const bool has_16_bits = std::ranges::any_of(
        checked_.arrays, [](const Array& array) { return array.dtype < DType::kF32; });
    for (std::size_t i = 0; other.status == Status::kClean && i < checked_.arrays.size(); ++i) {
      Disagreement found = disagreement_of(checked_.arrays[i], other.arrays.at(i));
      if (found.elements != 0 &&
          (!has_16_bits || most_elements(call_) / found.of_elements <= kLongestSteadySum))
        return found;
    }
    return {};
  }

  [[nodiscard]] std::optional<Call> retyped(const project::GraphType* from,
                                            const project::GraphType* to) const {
    project::Request request = call_.request;
    for (const auto& [port, type] : call_.port_types)
      request.dtypes[port] = type == from ? to : type;
    try {
      Call other = project_->with_types(std::move(request));
      project_->infer_shapes(other);
      return other;
    } catch (const InputError&) {
      return std::nullopt;  // the OpDef lacks them
    }
  }

  // A slice has such shapes too, so the name must say it.
  [[nodiscard]] bool reduces_all_of(const Array& input) const {
    constexpr std::int64_t kLongestFelt = 1 << 20;  // in a mean
    const std::string& op = project_->op().name;
    if (!holds_any(op, {"reduce", "sum", "mean", "avg", "max", "min", "norm", "loss", "dot"}) ||
        holds_any(op, {"mask", "window", "slice"}) ||
        (holds_any(op, {"pool"}) && !holds_any(op, {"global", "adaptive"})) || !input.is_input ||
        input.name != call_.inputs[0].name || !is_plain_float(input.dtype) ||
        !call_.data_files.empty())
      return false;
    const std::int64_t count = element_count(input.shape);
    return std::ranges::all_of(call_.outputs, [&](const Operand& output) {
      const std::int64_t results = element_count(output.shape);
      return results > 0 && results < count && count / results <= kLongestFelt &&
             std::ranges::all_of(output.shape, [&](std::int64_t extent) {
               return extent == 1 || std::ranges::count(input.shape, extent) != 0;
             });
    });
  }

  // Of the first input. A result that is not finite may hide it.
  [[nodiscard]] bool matters(std::int64_t element) const {
    constexpr double kHugeInAnyType = 6e4;
    const Array& input = checked_.arrays[0];
    Call call = call_;
    for (const double value : {kHugeInAnyType, -kHugeInAnyType}) {
      call.inputs[0].initial = input.elements;
      emu::store_number(input.dtype, value, {},
                        &call.inputs[0].initial[element * size_bytes(input.dtype)]);
      const Checked other = run_call(project_, call, way_);
      if (other.status != Status::kClean) return element != 0;
      for (std::size_t i = 0; i < other.arrays.size(); ++i) {
        const Array& array = other.arrays[i];
        if (array.is_input) continue;
        if (array.elements != checked_.arrays[i].elements) return true;
        if (is_plain_float(array.dtype) && !array.elements.empty() &&
            !(std::abs(floats_of(array).back()) < kHugeInAnyType))
          return element != 0;
      }
    }
    return false;
  }

  const SharedProject& project_;
  const Call& call_;
  const Checked& checked_;
  const framework::Answer& answer_;
  Way way_;
};

}  // namespace

bool can_have_second_opinion(const Call& call) {
  constexpr std::int64_t kMostBytes = 16 << 20;
  return !call.inputs.empty() && total_bytes(call) <= kMostBytes &&
         std::ranges::all_of(call.inputs,
                             [](const Operand& one) { return is_float(one.type->stored_as); }) &&
         std::ranges::any_of(call.outputs,
                             [](const Operand& one) { return one.expected.empty(); }) &&
         std::ranges::none_of(call.request.attributes, [](const framework::Attribute& one) {
           return holds_any(one.name, {"seed"});
         });
}

std::optional<emu::Fault> second_opinion(const SharedProject& project, const Call& call,
                                         const Checked& checked, const Way& way) {
  if (holds_any(project->op().name, {"rand", "dropout", "sampl"})) return std::nullopt;
  const Panel panel(project, call, checked, way);
  for (const auto ask :
       {&Panel::with_other_ends, &Panel::in_another_type, &Panel::on_a_smaller_chip}) {
    try {
      if (const auto found = (panel.*ask)()) return with_host_line(*found);
    } catch (const project::HostFailed&) {
      // It was not the user's call that has failed.
    }
  }
  return std::nullopt;
}

}  // namespace tiletune::check
