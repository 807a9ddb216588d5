#include "tuner/check/check.h"

#include <algorithm>

#include "base/errors.h"
#include "tuner/check/second_opinions.h"
#include "tuner/check/wraps.h"

namespace tiletune::check {
namespace {

constexpr std::int64_t kMostBytesWithValues = std::int64_t{1} << 28;

// A call that is too large for values, among the smaller ones along its largest extent.
class HugeCall {
 public:
  HugeCall(const SharedProject& project, const project::Call& call, const Way& way)
      : project_(project), call_(call), way_(way), pattern_(project->op(), call) {
    way_.effort.shows_prints = false;
  }

  void examine(Checked& checked) {
    const std::vector<std::size_t> moving = pattern_.moving();
    checked.excuse_slowness();
    if (moving.empty() || (!checked.fails() && !checked.was_cut_off)) return;
    const Point start = pattern_.start();
    Line line(*project_, pattern_, call_, start,
              std::ranges::max(moving, {}, [&](std::size_t symbol) { return start[symbol]; }));
    line.learn_step();
    if (checked.fails() && checked.subject && needs_values(line, checked.signature()))
      return checked.excuse(Status::kUnproven, "a run without values, on zeros, cannot show this");
    if (const auto fault = overflow(line, checked)) {
      checked.add_error(*fault);
      checked.doubts.clear();
    }
  }

 private:
  [[nodiscard]] Checked run_at(const Line& line, std::int64_t extent, bool has_values) const {
    constexpr std::int64_t kInstructionsOfAControl = 1'000'000;
    Way way = way_;
    way.effort.has_values = has_values;
    way.effort.most_instructions = kInstructionsOfAControl;
    try {
      return run_call(project_, pattern_.call_at(*project_, call_, line.at(extent)), way);
    } catch (const project::HostFailed& failure) {
      return host_failure(failure);
    } catch (const InputError&) {
      return {.status = Status::kRefused};
    }
  }

  // Whether a small call fails in this way too, but only without values.
  [[nodiscard]] bool needs_values(const Line& line, const Signature& signature) const {
    const std::int64_t extent = line.extent_with(1 << 16);
    if (line.elements_at(extent) > kMostBytesWithValues / 16) return false;
    const Checked without = run_at(line, extent, false);
    return without.fails() && without.signature() == signature &&
           !run_at(line, extent, true).fails();
  }

  // A short run just beyond the wrap must bear it out.
  std::optional<emu::Fault> overflow(Line& line, const Checked& checked) const {
    const std::int64_t extent = line.symbol().start;
    const std::optional<Wrap> wrap = first_wrap(line, extent);
    if (!wrap || !wrap->is_off(line.ask(extent), extent)) return std::nullopt;
    const Checked beyond =
        checked.fails() && extent <= wrap->witness ? checked : run_at(line, wrap->witness, false);
    if (!beyond.fails()) return std::nullopt;
    const Checked before = run_at(line, wrap->sound_extent, false);
    if (before.fails() && before.signature() == beyond.signature() &&
        !before.fails_with(emu::FaultCode::kUninit))
      return std::nullopt;
    if (!checked.fails() && needs_values(line, beyond.signature())) return std::nullopt;
    return wrap_fault(*project_, *wrap, line, extent);
  }

  const SharedProject& project_;
  const project::Call& call_;
  Way way_;
  Pattern pattern_;
};

bool has_expected(const project::Operand& output) { return !output.expected.empty(); }

}  // namespace

Checked run_and_compare(const SharedProject& project, const project::Call& call, Way way) {
  const bool compares = way.effort.has_values && can_have_second_opinion(call);
  way.keeps_arrays = way.keeps_arrays || compares;
  Checked checked = run_call(project, call, way);
  if (!compares || checked.status != Status::kClean) return checked;
  if (const auto fault = second_opinion(project, call, checked, way)) checked.add_error(*fault);
  return checked;
}

Checked check_call(const SharedProject& project, const project::Call& call, Way way) {
  way.effort.has_values = total_bytes(call) <= kMostBytesWithValues || way.keeps_arrays ||
                          std::ranges::any_of(call.outputs, has_expected);
  way.effort.most_instructions = way.effort.has_values ? 0 : kInstructionsOfAHugeRun;
  Checked checked = run_and_compare(project, call, way);
  if (!way.effort.has_values) HugeCall(project, call, way).examine(checked);
  return checked;
}

}  // namespace tiletune::check
