// The Copy pattern makes an op out of two accounts of where its elements go. The first is host
// code, which cuts the copy into boxes for the kernel and is exported. The second judges that:
//
//   copying::make_op({.name = "copy", .summary = "Copies a tensor", .examples = {{"37x83"}}},
//                    {.host = host(kHeader, "describe_copy", operators::describe_copy),
//                     .define = [](const Problem& problem) -> Definition { ... }})
//
// copy_host.h has the means for the first, and definition.h for the second.
#pragma once

#include "kernels/npu/sources.h"
#include "kernels/op.h"
#include "kernels/patterns/copy/copy_host.h"
#include "kernels/patterns/copy/definition.h"
#include "planner/npu/host_calls.h"

namespace tiletune::copying {

// A function of the inputs and then of each of the op's attributes, in their order.
struct Host {
  std::string header;
  std::string name;
  std::function<operators::DescribedCopy(const operators::Operands&, const Problem&,
                                         std::span<const Parameter>)>
      call;
};

// An attribute that is left out is an empty list, or 0.
template <class Argument>
Argument argument_from(const Problem& problem, const std::string& name) {
  if constexpr (std::is_same_v<Argument, operators::Extents>) {
    return list_in(problem, name);
  } else if constexpr (std::is_same_v<Argument, std::string>) {
    return problem.attrs.text(name);
  } else if constexpr (std::is_same_v<Argument, float>) {
    return static_cast<float>(problem.attrs.real(name));
  } else {
    return problem.attrs.find(name) == nullptr ? 0 : problem.attrs.integer(name);
  }
}

template <class... Arguments>
Host host(std::string header, std::string name,
          operators::DescribedCopy (*describe)(const operators::Operands&, Arguments...)) {
  return {std::move(header), std::move(name),
          [describe](const operators::Operands& inputs, const Problem& problem,
                     std::span<const Parameter> attributes) {
            [[maybe_unused]] auto next = attributes.begin();
            // Braces evaluate them in order.
            const std::tuple<const operators::Operands&, std::decay_t<Arguments>...> all{
                inputs, argument_from<std::decay_t<Arguments>>(problem, next++->name)...};
            return std::apply(describe, all);
          }};
}

enum class Lists { kNone, kOfInputs, kOfOutputs };

struct Descriptor {
  Host host;
  // It is given only problems that the host code has taken.
  std::function<Definition(const Problem&)> define;
  Lists lists = Lists::kNone;  // otherwise it has one input x and one output y
};

// Whole numbers, as in 0:2:1.
Parameter list_attribute(std::string name, std::string meaning);
Parameter optional_list(std::string name, std::string meaning);

// It adds the types and the knobs.
Op make_op(OpInfo info, Descriptor descriptor);

}  // namespace tiletune::copying
