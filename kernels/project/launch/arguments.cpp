#include "kernels/project/launch/arguments.h"

#include <fmt/format.h>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune::project {
namespace {

using Role = user::Argument::Role;

user::Argument tensor_of(Operand& operand, Role role) {
  constexpr std::int64_t kMostBytes = std::int64_t{1} << 30;
  user::Argument tensor{operand.name,
                        role,
                        operand.type->stored_as,
                        operand.shape,
                        std::move(operand.initial),
                        std::move(operand.expected)};
  std::int64_t bytes = size_bytes(tensor.dtype);
  for (const std::int64_t extent : tensor.shape)
    bytes = checked_product(bytes, extent).value_or(INT64_MAX);
  if (bytes > kMostBytes)
    throw InputError(operand.name, fmt::format("{} is over 1 GiB", to_string(operand.shape)),
                     "Give a smaller shape");
  if (operand.type == graph_type_named("bool")) tensor.range = {0, 1};
  tensor.zeroed = operand.is_zeroed;
  return tensor;
}

void fill_with(double value, user::Argument& output) {
  output.zeroed = value == 0;
  output.initial.resize(output.zeroed ? 0 : output.bytes());
  for (std::size_t at = 0; at < output.initial.size(); at += size_bytes(output.dtype))
    emu::store_number(output.dtype, value, {}, &output.initial[at]);
}

// Returns where it has put the tensor. That of a list follows all the entry's arguments.
std::size_t place(user::Argument tensor, const framework::Port& port, std::size_t slot,
                  user::Spec& spec) {
  if (port.presence != framework::Presence::kList) {
    spec.arguments[slot] = std::move(tensor);
    return slot;
  }
  tensor.is_member = true;
  spec.arguments[slot].role = Role::kList;
  spec.arguments[slot].members.push_back(spec.arguments.size());
  spec.arguments.push_back(std::move(tensor));
  return spec.arguments.size() - 1;
}

}  // namespace

std::vector<user::Argument> entry_arguments(const framework::Definition& op,
                                            const user::Entry& entry) {
  std::vector<user::Argument> arguments;
  for (const auto* side : {&op.inputs, &op.outputs}) {
    for (const framework::Port& port : *side) arguments.push_back({port.name, Role::kAlias});
  }
  if (entry.parameters.size() != arguments.size() + 1)
    arguments.push_back({"workspace", Role::kWorkspace});
  arguments.push_back({"tiling", Role::kTiling});
  if (entry.parameters.size() != arguments.size()) {
    throw InputError(
        fmt::format("{}:{}", entry.file, entry.line),
        fmt::format("{} takes {} arguments, but the OpDef has {} inputs and {} outputs", entry.name,
                    entry.parameters.size(), op.inputs.size(), op.outputs.size()),
        "Give it one for each, then the workspace and the tiling");
  }
  return arguments;
}

void bind_arguments(const framework::Definition& op, Call& call, bool clears_outputs,
                    user::Spec& spec) {
  std::map<std::string, std::size_t> inputs;
  for (Operand& input : call.inputs)
    inputs[input.name] =
        place(tensor_of(input, Role::kInput), op.inputs[input.port], input.port, spec);
  for (Operand& output : call.outputs) {
    const framework::Port& port = op.outputs[output.port];
    const std::size_t slot = op.inputs.size() + output.port;
    // An output with an input's name is that input.
    if (const auto same = inputs.find(output.name); same != inputs.end()) {
      spec.arguments[same->second].role = Role::kInout;
      spec.arguments[same->second].expected = std::move(output.expected);
      spec.arguments[slot].members = {static_cast<std::size_t>(
          std::ranges::find(op.inputs, port.name, &framework::Port::name) - op.inputs.begin())};
      continue;
    }
    user::Argument tensor = tensor_of(output, Role::kOutput);
    if (tensor.initial.empty() && (port.is_cleared || clears_outputs))
      fill_with(port.initial_value, tensor);
    place(std::move(tensor), port, slot, spec);
  }
  for (user::Argument& argument : spec.arguments) {
    if (argument.is_workspace()) argument.zeroed = call.request.zeroed.contains(argument.name);
    spec.time_limit_s += static_cast<double>(argument.bytes() >> 23);
  }
  spec.time_limit_s += 5;
  spec.data_files = call.data_files;
}

}  // namespace tiletune::project
