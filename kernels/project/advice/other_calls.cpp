#include "kernels/project/advice/other_calls.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/parallel.h"
#include "kernels/project/knobs/scrutiny.h"
#include "kernels/project/launch/subject.h"

namespace tiletune::project::tuning {
namespace {

constexpr std::int64_t kMostElements = 1 << 22;
// Larger calls are there to fill UB, which a run without values shows.
constexpr std::int64_t kMostElementsWithValues = 1 << 18;

struct Attempt {
  enum class Before { kRefused, kFaulty, kHandled };

  Request request;
  Before before = Before::kRefused;
  std::string breakage{};
  std::int64_t ub_bytes_before = 0;
  std::int64_t ub_bytes_after = 0;
};

std::int64_t largest_count(const Request& request) {
  std::int64_t count = 0;
  for (const auto& [name, shapes] : request.shapes) {
    for (const Shape& shape : shapes) count = std::max(count, element_count(shape));
  }
  return count;
}

// Equal extents mostly must stay equal, within one tensor the outermost or the innermost of them.
Request with_extent(Request request, std::int64_t from, std::int64_t to, bool is_innermost) {
  for (auto& [name, shapes] : request.shapes) {
    for (Shape& shape : shapes) {
      if (is_innermost) std::ranges::reverse(shape);
      if (const auto at = std::ranges::find(shape, from); at != shape.end()) *at = to;
      if (is_innermost) std::ranges::reverse(shape);
    }
  }
  return request;
}

// One row for each end of the shape, in the order of size. Other types get fewer odd shapes.
std::vector<std::vector<Attempt>> other_shapes(const Request& request, const Shape& model,
                                               bool is_own_type) {
  const std::int64_t most_times = kMostElements / std::max<std::int64_t>(largest_count(request), 1);
  std::vector<std::vector<Attempt>> rows;
  for (const bool is_innermost : {false, true}) {
    if (model.size() < (is_innermost ? 2U : 1U)) break;
    const std::int64_t own = is_innermost ? model.back() : model.front();
    std::set<std::int64_t> extents{1, own / 2, own, own + 1, 2 * own, own * most_times};
    if (is_own_type) extents.insert({own - 1, own + 16, own / 4 * 3});
    for (std::int64_t extent = own / 4; extent > 0; extent /= is_own_type ? 2 : 4)
      extents.insert(extent);
    for (std::int64_t times = 8; 2 * times < most_times; times *= 4) extents.insert(own * times);
    rows.emplace_back();
    for (const std::int64_t extent : extents) {
      if (extent > 0 && (extent != own || (!is_own_type && !is_innermost)))
        rows.back().push_back({with_extent(request, own, extent, is_innermost)});
    }
  }
  return rows;
}

std::vector<Request> all_types(const framework::Definition& op, const Call& call) {
  std::vector<Request> requests;
  const auto add = [&](const std::map<std::string, const GraphType*>& types) {
    if (std::ranges::count(requests, types, &Request::dtypes) == 0)
      requests.emplace_back(call.request).dtypes = types;
  };
  add(call.port_types);
  for (const Combination& combination : combinations_of(op)) {
    if (std::ranges::count(combination, nullptr) != 0) continue;
    std::map<std::string, const GraphType*> types;
    std::size_t next = 0;
    for (const auto* side : {&op.inputs, &op.outputs}) {
      for (const framework::Port& port : *side) types[port.name] = combination[next++];
    }
    add(types);
  }
  return requests;
}

// The user's arrays are kept where they still fit, since they may be indices.
Call call_like(const Call& tuned, const Request& request, const Project& project) {
  Call call = project.with_types(request);
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    Operand& input = call.inputs[i];
    if (input.shape == tuned.inputs[i].shape && input.type == tuned.inputs[i].type)
      input.initial = tuned.inputs[i].initial;
  }
  project.infer_shapes(call);
  return call;
}

struct Shown {
  Outcome outcome;
  std::vector<Array> arrays;
};

Shown run_of(const std::shared_ptr<const Project>& project, const Call& call) {
  const std::unique_ptr<const Subject> subject = make_subject(project, call, Aim::kCheck);
  Shown shown{{*subject->baseline().candidate}, {}};
  if (largest_count(call.request) > kMostElementsWithValues) {
    shown.outcome = subject->time(shown.outcome.candidate);
    shown.outcome.verdict = Verdict({}, shown.outcome.run.faults);
    return shown;
  }
  shown.arrays = subject->arrays();
  std::erase_if(shown.arrays, [](const Array& array) { return array.is_input; });
  subject->show(shown.outcome, shown.arrays);
  return shown;
}

std::string difference(const Shown& before, const Shown& after) {
  if (const emu::Fault* fault = new_fault(after.outcome.run.faults, before.outcome.run.faults))
    return to_string(*fault);
  const bool is_identical =
      !after.outcome.run.has_error() &&
      std::ranges::equal(before.arrays, after.arrays, {}, &Array::elements, &Array::elements);
  return is_identical ? "" : after.outcome.verdict.failure;
}

void make(Attempt& attempt, const std::shared_ptr<const Project>& before,
          const std::shared_ptr<const Project>& after, const Call& tuned) {
  try {
    Call call = call_like(tuned, attempt.request, *before);
    const Shown first = run_of(before, call);
    attempt.before = Attempt::Before::kFaulty;
    if (first.outcome.verdict.rules_out()) return;
    attempt.before = Attempt::Before::kHandled;
    for (Operand& output : call.outputs) {
      const auto array = std::ranges::find(first.arrays, output.name, &Array::name);
      if (array != first.arrays.end()) output.expected = array->elements;
    }
    const Shown second = run_of(after, call);
    attempt.ub_bytes_before = first.outcome.candidate.ub_bytes;
    attempt.ub_bytes_after = second.outcome.candidate.ub_bytes;
    attempt.breakage = difference(first, second);
  } catch (const HostFailed& failure) {
    if (attempt.before == Attempt::Before::kHandled) attempt.breakage = failure.what();
  } catch (const InputError& error) {
    if (attempt.before == Attempt::Before::kHandled) attempt.breakage = error.what();
  }
}

// Buffers that grow with the tensors overflow at some size, and now at a smaller one.
void look_beyond(std::vector<Attempt>& row) {
  std::vector<Attempt*> handled;
  for (Attempt& attempt : row) {
    if (attempt.before == Attempt::Before::kHandled) handled.push_back(&attempt);
  }
  if (handled.size() < 2) return;
  Attempt& last = *handled.back();
  if (last.breakage.empty() && last.ub_bytes_after > last.ub_bytes_before &&
      last.ub_bytes_after > handled[handled.size() - 2]->ub_bytes_after)
    last.breakage = "its buffers grow with the tensors, and would now fill UB for smaller ones";
}

std::string breakage_text(const Attempt& attempt) {
  Call call{attempt.request};
  std::string text;
  for (const auto& [flag, value] : flags_of(call)) {
    if (flag == "--shape" || flag == "--dtype") text += fmt::format("{} {} ", flag, value);
  }
  return fmt::format("with {}{}", text.replace(text.size() - 1, 1, ", "), attempt.breakage);
}

}  // namespace

Trial try_other_calls(const std::shared_ptr<const Project>& before,
                      const std::shared_ptr<const Project>& after, const Call& call) {
  constexpr std::size_t kMostTypes = 24;
  constexpr std::int64_t kFewestCalls = 3;
  const std::vector<Request> requests = all_types(before->op(), call);
  if (requests.size() > kMostTypes) return {0, "the OpDef has too many types to try them all"};
  Shape model;
  for (const Operand& input : call.inputs) {
    if (model.empty() || element_count(input.shape) > element_count(model)) model = input.shape;
  }
  Trial trial;
  bool any_is_faulty = model.empty();
  for (const Request& request : requests) {
    for (std::vector<Attempt>& row : other_shapes(request, model, &request == requests.data())) {
      for_each_in_parallel(row.size(), [&](std::size_t i) { make(row[i], before, after, call); });
      look_beyond(row);
      for (const Attempt& attempt : row) {
        if (!attempt.breakage.empty()) return {trial.calls, breakage_text(attempt)};
        trial.calls += attempt.before == Attempt::Before::kHandled ? 1 : 0;
        any_is_faulty |= attempt.before == Attempt::Before::kFaulty;
      }
    }
  }
  if (trial.calls < kFewestCalls && any_is_faulty)
    trial.breakage = "too few other calls run on test data to show that they are safe";
  return trial;
}

}  // namespace tiletune::project::tuning
