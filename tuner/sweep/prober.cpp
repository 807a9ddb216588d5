#include "tuner/sweep/prober.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/project/call/test_values.h"
#include "tuner/sweep/extents.h"

namespace tiletune::check {
namespace {

bool may_hold_indices(const project::Operand& input, const project::Call& call) {
  const project::Purport purport = purport_of(input, call);
  return purport != project::Purport::kData && (input.initial.empty() || input.is_guessed);
}

// Whether the call still has the values that this --input gives.
bool is_in_use(const std::string& flag, const project::Call& call) {
  const std::string name = project::letters_of(trim(flag.substr(0, flag.find('='))));
  const auto has_lost_them = [&](const project::Operand& one) {
    return project::letters_of(one.name) == name && (one.initial.empty() || one.is_guessed);
  };
  const auto is_named = [&](const project::Operand& one) {
    return project::letters_of(one.name) == name;
  };
  return std::ranges::none_of(
      std::ranges::any_of(call.inputs, is_named) ? call.inputs : call.outputs, has_lost_them);
}

}  // namespace

// Which buffer is the one too many changes with the size. At small sizes the fault is an empty one.
Signature Probe::signature() const {
  constexpr std::int64_t kLeastToFillUb = 1024;
  return checked.fails_with(emu::FaultCode::kUbFull) && elements >= kLeastToFillUb
             ? Signature{emu::FaultCode::kUbFull}
             : checked.signature();
}

Prober::Prober(const SharedProject& project, const project::CallText& text, const Starts& starts,
               const Pattern& pattern, const SweepOptions& options)
    : project_(project), text_(text), starts_(starts), pattern_(pattern), options_(options) {}

Checked Prober::run(const project::Call& call, const Order& order) const {
  Way way{options_.l2};
  if (order.most_instructions == 0) return check_call(project_, call, way);
  way.effort.has_values = total_bytes(call) <= order.most_bytes_with_values;
  way.effort.most_instructions = order.most_instructions;
  Checked checked =
      order.compares ? run_and_compare(project_, call, way) : run_call(project_, call, way);
  if (most_elements(call) > kMostSweptElements) checked.excuse_slowness();
  return checked;
}

// Made-up indices, counts and masks may not be valid for a shape. A fault of the
// tiling stays the same, word for word, when they are all 0 or all 1.
std::string Prober::integers_to_blame(project::Call call, const Order& order,
                                      const Checked& checked) const {
  std::vector<project::Operand*> seeded;
  std::vector<std::string> names;
  for (project::Operand& input : call.inputs) {
    if (!may_hold_indices(input, call)) continue;
    seeded.push_back(&input);
    names.push_back(input.name);
  }
  if (seeded.empty() || !checked.has_values || !checked.subject) return "";
  for (const int value : {0, 1}) {
    for (project::Operand* input : seeded) {
      const DType type = input->type->stored_as;
      input->is_guessed = false;
      input->initial.resize(element_count(input->shape) * size_bytes(type));
      for (std::size_t at = 0; at < input->initial.size(); at += size_bytes(type))
        emu::store_number(type, value, {}, &input->initial[at]);
    }
    if (run(call, order).failure != checked.failure)
      return fmt::to_string(fmt::join(names, " and "));
  }
  return "";
}

void Prober::add_flags(const project::Request& request, Probe& probe) const {
  const Start& start = starts_.list[probe.start];
  const framework::Definition& op = project_->op();
  for (const auto* side : {&op.inputs, &op.outputs}) {
    for (const framework::Port& port : *side) {
      const auto is_port = [&](const auto& named) { return named.first == port.name; };
      if (std::ranges::any_of(probe.dtypes, is_port)) continue;
      const project::GraphType* type = start.call.port_types.at(port.name);
      if (type != nullptr) probe.dtypes.emplace_back(port.name, type->name);
      if (!request.shapes.contains(port.name)) continue;
      std::vector<std::string> texts;
      for (const Shape& shape : request.shapes.at(port.name))
        texts.push_back(shape.empty() ? "scalar" : to_string(shape));
      probe.shapes.emplace_back(port.name,
                                texts.empty() ? "none" : fmt::to_string(fmt::join(texts, ":")));
      probe.flags.emplace_back("--shape", port.name + '=' + probe.shapes.back().second);
    }
  }
  probe.flags.insert(probe.flags.end(), start.dtype_flags.begin(), start.dtype_flags.end());
  for (const std::string& values : text_.inputs) probe.flags.emplace_back("--input", values);
  if (probe.start != 0 || probe.point != pattern_.start()) return;
  for (const std::string& file : text_.expected) probe.flags.emplace_back("--expect", file);
}

std::optional<Probe> Prober::probe(const Order& order) const {
  if (must_stop()) return std::nullopt;
  const project::Call& like = starts_.list[order.start].call;
  Probe probe{order.start, order.point, pattern_.elements(order.point)};
  add_flags(pattern_.request_at(like, order.point), probe);
  try {
    const project::Call call = pattern_.call_at(*project_, like, order.point);
    const auto is_empty = [](const project::Operand& one) { return element_count(one.shape) == 0; };
    probe.elements = most_elements(call);
    if (probe.elements > kMaxElements ||
        (order.point != pattern_.start() && std::ranges::any_of(call.outputs, is_empty) &&
         std::ranges::none_of(like.outputs, is_empty)))
      return std::nullopt;
    std::erase_if(probe.flags, [&](const auto& flag) {
      return flag.first == "--input" && !is_in_use(flag.second, call);
    });
    probe.checked = run(call, order);
    const std::string names =
        probe.checked.fails() ? integers_to_blame(call, order, probe.checked) : "";
    if (!names.empty()) {
      probe.checked.excuse(Status::kUnproven,
                           fmt::format("the test data of {} may be to blame; give --input", names));
    }
  } catch (const project::HostFailed& failure) {
    probe.checked = host_failure(failure);
  } catch (const InputError&) {
    if (order.point == pattern_.start() && order.start == 0) throw;
    return std::nullopt;
  } catch (const Stopped&) {
    return std::nullopt;
  }
  Checked& checked = probe.checked;
  if (checked.subject) probe.entry = options_.describe(*checked.subject, *checked.outcome);
  checked.subject.reset();
  checked.arrays.clear();
  return probe;
}

// Taking off high bits first keeps an extent's alignment for as long as the failure needs it.
void Prober::shrink(const Probe& failing, const std::function<bool(const Order&)>& may_run,
                    std::vector<Probe>& made) const {
  const Signature signature = failing.signature();
  const bool is_huge = failing.elements > 4 * kMostSweptElements;
  Order order{failing.start, failing.point,
              is_huge ? kInstructionsOfAHugeRun : 4 * kInstructionsOfAProbe};
  if (failing.checked.has_values) order.most_bytes_with_values = 1 << 24;
  order.compares = signature.code == emu::FaultCode::kTiling;
  int runs_left = is_huge ? 6 : 80;
  for (const std::size_t index : pattern_.moving()) {
    const Pattern::Symbol& symbol = pattern_.symbols()[index];
    std::int64_t& extent = order.point[index];
    const auto still_fails_at = [&](std::int64_t wanted) {
      Order smaller = order;
      smaller.point[index] = symbol.fitted(wanted);
      if (smaller.point[index] >= extent || runs_left-- <= 0 || !may_run(smaller)) return false;
      const std::optional<Probe> tried = probe(smaller);
      if (tried) made.push_back(*tried);
      if (!tried || !tried->checked.fails() || tried->signature() != signature) return false;
      extent = smaller.point[index];
      return true;
    };
    if (still_fails_at(1)) continue;
    while (still_fails_at(extent / 2)) {
    }
    for (auto steps = i64(std::bit_floor(static_cast<std::uint64_t>(extent / symbol.step))) / 2;
         steps > 0; steps /= 2)
      still_fails_at(extent - steps * symbol.step);
  }
}

}  // namespace tiletune::check
