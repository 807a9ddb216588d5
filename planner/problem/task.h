// A row of a profile, and the problem that an op reads from it.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "base/errors.h"
#include "planner/problem/problem.h"

namespace tiletune {

// One launch, as far as a profile records it: no attribute, and no value of any input.
struct Task {
  struct Operand {
    Shape shape;         // as stored; a scalar has no extents
    std::string type;    // as the profiler spells it, in capitals
    std::string format;  // likewise, and without a suffix such as ":1"

    [[nodiscard]] bool is_absent() const { return type == "DT_UNDEFINED"; }
    [[nodiscard]] bool is_blocked() const;  // as FRACTAL_NZ and NC1HWC0 are
    [[nodiscard]] std::int64_t elements() const { return element_count(shape); }
    // Throws InputError if it is none of ours.
    [[nodiscard]] DType dtype() const;
  };

  // These throw InputError if there is none.
  [[nodiscard]] const Operand& input(std::size_t index) const;
  [[nodiscard]] const Operand& output(std::size_t index = 0) const;

  std::string type;  // "ReduceSumD"
  std::string name;  // "aclnnInplaceMuls_MulAiCore_Mul"
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
};

struct Reading {
  // The task says so.
  template <class Given>
  void set(std::string_view attribute, const Given& value) {
    attrs.push_back(fmt::format("{}={}", attribute, value));
  }
  void set(std::string_view attribute, const std::vector<std::int64_t>& list) {
    set(attribute, fmt::to_string(fmt::join(list, ":")));
  }
  // The task leaves it open, and the report says so.
  template <class Given>
  void assume(std::string_view attribute, const Given& value) {
    set(attribute, value);
    assumed.emplace_back(attribute);
  }

  std::vector<Task::Operand> inputs;  // of the op
  // What the op's outputs must be like, in their order. One that is absent or left out is not
  // compared.
  std::vector<Task::Operand> outputs;
  std::vector<std::string> attrs{};    // KEY=VALUE
  std::vector<std::string> assumed{};  // attributes, and whatever else had to be guessed
};

// A type of task in the NPU profiler's output that does an op's work.
struct ProfilerType {
  std::string name;
  // A letter for each input of the vendor's prototype: t for a tensor or a scalar, w for a weight,
  // i for integers that stand for an attribute, and o for a tensor that may be absent. With "*"
  // the op takes them all.
  std::string inputs = "t";
  std::vector<std::string> assumed{};  // KEY=VALUE, for attributes that a profile does not show
  // Is given the reading that the above make, and corrects it. Throws InputError if the op does not
  // do just this task's work. Without it, blocked formats are refused unless all tensors of more
  // than one element have one format and one size.
  std::function<void(const Task&, Reading&)> read{};
};

// Why a task is not tuned.
InputError inexact(std::string_view field, std::string_view cause);

}  // namespace tiletune
