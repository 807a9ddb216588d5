#include "readers/profiles/task_problem.h"

#include <algorithm>

#include "base/text.h"
#include "readers/profiles/chains.h"
#include "readers/profiles/older_ops.h"

namespace tiletune {
namespace {

struct Claim {
  const Op* op;
  const ProfilerType* type;
};

// By the canonical name of the profiler's type, in the order of the ops.
const std::multimap<std::string, Claim>& claims() {
  static const auto kAll = [] {
    std::multimap<std::string, Claim> all;
    for (const Op& op : all_ops()) {
      for (const ProfilerType& type : op.planner.info().profiler_types)
        all.emplace(canonical(type.name), Claim{&op, &type});
    }
    return all;
  }();
  return kAll;
}

// Those of the type, then those of its twin with or without the final D, since some frameworks
// launch the one under the other's name.
std::vector<Claim> claims_on(std::string_view type) {
  const std::string twin =
      type.ends_with('D') ? std::string(type.substr(0, type.size() - 1)) : fmt::format("{}D", type);
  std::vector<Claim> found;
  for (const std::string& name : {canonical(type), canonical(twin)}) {
    for (auto [entry, end] = claims().equal_range(name); entry != end; ++entry) {
      if (name == canonical(type) || entry->second.type->name == twin)
        found.push_back(entry->second);
    }
  }
  return found;
}

Reading usual_reading(const Task& task, const ProfilerType& type) {
  Reading reading{task.inputs, task.outputs};
  std::vector<Task::Operand>& inputs = reading.inputs;
  while (!inputs.empty() && inputs.back().is_absent()) inputs.pop_back();
  if (type.inputs != "*") {
    if (inputs.size() > type.inputs.size()) {
      throw inexact("Input Shapes",
                    fmt::format("it has {} inputs, not {}", inputs.size(), type.inputs.size()));
    }
    inputs.clear();
    for (std::size_t i = 0; i < type.inputs.size(); ++i) {
      const bool is_there = i < task.inputs.size() && !task.inputs[i].is_absent();
      if (type.inputs[i] == 'w' && !is_there)
        throw inexact("Input Shapes", "it has no gamma or no beta");
      if (type.inputs[i] != 'i' && (type.inputs[i] != 'o' || is_there))
        inputs.push_back(task.input(i));
    }
  }
  for (const std::string& assignment : type.assumed) {
    const std::size_t equals = assignment.find('=');
    reading.assume(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  return reading;
}

// Element by element, a blocked tensor is as good as a flat one.
void check_formats(const Reading& reading) {
  std::vector<Task::Operand> all = reading.inputs;
  all.insert(all.end(), reading.outputs.begin(), reading.outputs.end());
  std::erase_if(all, [](const Task::Operand& one) { return one.elements() == 1; });
  const auto blocked = std::ranges::find_if(all, &Task::Operand::is_blocked);
  for (const Task::Operand& one : all) {
    if (blocked == all.end()) return;
    if (one.format != blocked->format || one.elements() != blocked->elements())
      throw inexact("Formats",
                    blocked->format + " is blocked, and its other tensors are not alike");
  }
}

void check_outputs(const Reading& reading, std::vector<TensorSpec> ours) {
  std::erase_if(ours, [](const TensorSpec& one) { return one.role != TensorSpec::Role::kOutput; });
  for (std::size_t i = 0; i < reading.outputs.size(); ++i) {
    const Task::Operand& theirs = reading.outputs[i];
    if (theirs.is_absent()) continue;
    if (i >= ours.size())
      throw inexact("Output Shapes", fmt::format("it has more than {} results", ours.size()));
    if (theirs.elements() != element_count(ours[i].shape)) {
      throw inexact("Output Shapes",
                    fmt::format("its {} has another size than its inputs give", ours[i].name));
    }
    if (!theirs.type.empty() && theirs.dtype() != ours[i].dtype) {
      throw inexact("Output Data Types",
                    fmt::format("its {} is {}, and ours would be {}", ours[i].name,
                                name(theirs.dtype()), name(ours[i].dtype)));
    }
  }
}

// An op that has the task's operands and their types has more to say of it than one that has not,
// and an older op takes only special cases of what a later one does.
int closeness(const Task& task, const Claim& claim) {
  const OpInfo& op = claim.op->planner.info();
  const auto is_taken = [&](const Task::Operand& one) {
    return one.elements() == 1 || std::ranges::count(op.dtypes, one.dtype()) != 0;
  };
  try {
    if (!std::ranges::all_of(usual_reading(task, *claim.type).inputs, is_taken)) return 1;
  } catch (const InputError&) {
    return 0;
  }
  return op.examples.empty() ? 2 : 3;
}

}  // namespace

bool is_claimed(std::string_view type) { return claims().contains(canonical(type)); }

WorkloadRow problem_of(const Task& task) {
  if (!is_claimed(task.type)) {
    if (auto chain = problem_of_chain(task)) return std::move(*chain);
  }
  InputError refusal("Type", "tiletune has no such op",
                     "If you have its sources, tune them as an operator project");
  if (canonical(task.type) == "power")
    refusal = inexact("Type", "it also scales and shifts, by numbers that a profile lacks");
  int closest = 0;
  for (const Claim& claim : claims_on(task.type)) {
    try {
      return problem_of(task, *claim.op, *claim.type);
    } catch (const InputError& error) {
      if (canonical(claim.type->name) != canonical(task.type)) continue;
      const int close = closeness(task, claim);
      if (close >= closest) refusal = error;
      closest = std::max(closest, close);
    }
  }
  throw InputError(refusal);
}

WorkloadRow problem_of(const Task& task, const Op& op, const ProfilerType& type) {
  Reading reading = usual_reading(task, type);
  if (type.read) {
    type.read(task, reading);
  } else if (op.planner.info().examples.empty()) {
    read_for_older_op(op.planner.info(), reading);
  } else {
    check_formats(reading);
  }
  Problem given;
  for (const Task::Operand& one : reading.inputs)
    given.inputs.push_back({one.shape.empty() ? Shape{1} : one.shape, one.dtype()});
  WorkloadRow row{"", {op.planner.name(), shape_text(given), dtype_text(given), reading.attrs}};
  check_outputs(reading, op.kernels->tensors(make_problem(op.planner, row.problem), {}));
  row.problem.scope = row.problem.l2 = "";
  row.assumed = std::move(reading.assumed);
  return row;
}

}  // namespace tiletune
