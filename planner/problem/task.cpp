#include "planner/problem/task.h"

#include <set>

namespace tiletune {

bool Task::Operand::is_blocked() const {
  static const std::set<std::string> kPlain{"",     "ND",   "FORMAT_ND", "NULL",  "NCL", "NLC",
                                            "NCHW", "NHWC", "NCDHW",     "NDHWC", "HWCN"};
  return !kPlain.contains(format);
}

DType Task::Operand::dtype() const {
  if (type.empty()) throw InputError("Data Types", "one is missing", "Export the profile again");
  const auto known = dtype_named(type.starts_with("DT_") ? type.substr(3) : type);
  if (!known) throw inexact("Data Types", "tiletune has no type " + type);
  return *known;
}

const Task::Operand& Task::input(std::size_t index) const {
  if (index < inputs.size() && !inputs[index].is_absent()) return inputs[index];
  throw inexact("Input Shapes", "an operand is missing");
}

const Task::Operand& Task::output(std::size_t index) const {
  if (index < outputs.size() && !outputs[index].is_absent()) return outputs[index];
  throw inexact("Output Shapes", "a result is missing");
}

InputError inexact(std::string_view field, std::string_view cause) {
  return {field, cause, "To tune a problem like it, list that in a workload"};
}

}  // namespace tiletune
