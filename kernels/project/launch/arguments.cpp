#include "kernels/project/launch/arguments.h"

#include <fmt/format.h>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/project/call/test_values.h"

namespace tiletune::project {
namespace {

using Role = user::Argument::Role;

user::Argument tensor_of(Operand& operand, Role role, user::Effort effort) {
  const std::int64_t most_bytes = std::int64_t{1} << (effort.has_values ? 30 : 40);
  user::Argument tensor{operand.name,
                        role,
                        operand.type->stored_as,
                        operand.stored().shape,
                        std::move(operand.initial),
                        std::move(operand.expected)};
  std::int64_t bytes = size_bytes(tensor.dtype);
  for (const std::int64_t extent : tensor.shape)
    bytes = checked_product(bytes, extent).value_or(INT64_MAX);
  if (bytes > most_bytes)
    throw InputError(
        operand.name,
        fmt::format("{} is over {}", to_string(operand.shape),
                    effort.has_values ? "1 GiB, the most that is run with values" : "1 TiB"),
        "Give a smaller shape");
  tensor.holds_bools = operand.type->is_bool();
  tensor.zeroed = operand.is_zeroed;
  return tensor;
}

user::Argument input_of(Operand& input, const Call& call, user::Effort effort) {
  const bool is_made_up = input.is_guessed || input.initial.empty();
  user::Argument tensor =
      tensor_of(input, input.expected.empty() ? Role::kInput : Role::kInout, effort);
  if (is_float(tensor.dtype) || !is_made_up || !effort.has_values) return tensor;
  tensor.is_guessed = true;
  const Purport purport = purport_of(input, call);
  // Data may be a divisor.
  tensor.range = purport == Purport::kData ? std::pair{1.0, 100.0} : std::pair{0.0, 1.0};
  if (tensor.initial.empty() && purport != Purport::kData && purport != Purport::kFlags)
    tensor.initial = guessed_values(input, call);
  return tensor;
}

void fill_with(double value, user::Argument& output) {
  output.zeroed = value == 0;
  output.initial.resize(output.zeroed ? 0 : output.bytes());
  for (std::size_t at = 0; at < output.initial.size(); at += size_bytes(output.dtype))
    emu::store_number(output.dtype, value, {}, &output.initial[at]);
}

// The framework fills an output only if it has an InitValue and the TilingFunc asks for it.
user::Argument output_of(Operand& output, const framework::Port& port, bool clears_outputs,
                         user::Effort effort) {
  user::Argument tensor = tensor_of(output, Role::kOutput, effort);
  if (tensor.initial.empty() && !tensor.zeroed && port.is_cleared && clears_outputs)
    fill_with(effort.has_values ? port.initial_value : 0, tensor);
  // What lies beyond the shape that the kernel decides need not be written.
  if (port.kernel_decides_shape) tensor.zeroed = true;
  tensor.clearing_remedy =
      port.is_cleared
          ? "call SetNeedAtomic(true) in the TilingFunc, without which InitValue does nothing"
      : clears_outputs
          ? "give it an InitValue in the OpDef, without which SetNeedAtomic does nothing"
          : fmt::format("give --zeroed {} if the caller clears it", port.name);
  if (!output.shape_origin.empty())
    tensor.overrun_remedy = fmt::format(
        "; its shape {} {} and may be wrong, which --shape {}=DIMS overrides",
        output.shape.empty() ? "[]" : to_string(output.shape), output.shape_origin, port.name);
  return tensor;
}

void set_padding(std::int64_t count, user::Argument& output) {
  if (output.shape.empty() || count >= output.shape.back())
    throw InputError("--padding", fmt::format("{} would leave nothing of {}", count, output.name),
                     "Give less than its last extent");
  output.padding = count;
}

void describe_workspace(const Device& device, const Call& call, user::Argument& workspace) {
  workspace.zeroed = call.request.zeroed.contains(workspace.name);
  workspace.clearing_remedy = "give --zeroed workspace if the caller clears it";
  workspace.overrun_remedy = fmt::format(
      "; the TilingFunc must ask for the kernel's bytes and the system's {} "
      "(GetLibApiWorkSpaceSize)",
      with_commas(device.features().system_workspace_bytes));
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
  const std::int64_t decided =
      std::ranges::count(op.outputs, true, &framework::Port::kernel_decides_shape);
  if (decided != 0) {
    arguments.push_back({kShapesOutput, Role::kOutput, DType::kU64, {decided, kWordsOfAShape}});
    arguments.back().zeroed = true;
  }
  if (entry.parameters.size() != arguments.size() + 1)
    arguments.push_back({"workspace", Role::kWorkspace});
  arguments.push_back({"tiling", Role::kTiling});
  if (entry.parameters.size() != arguments.size()) {
    throw InputError(
        fmt::format("{}:{}", entry.file, entry.line),
        fmt::format("{} takes {} arguments, but the OpDef has {} inputs and {} outputs", entry.name,
                    entry.parameters.size(), op.inputs.size(), op.outputs.size()),
        fmt::format("Give it one for each, then {}the workspace and the tiling",
                    decided != 0 ? "one for the shapes that it decides, " : ""));
  }
  return arguments;
}

void bind_arguments(const framework::Definition& op, const Device& device, Call& call,
                    bool clears_outputs, user::Spec& spec) {
  std::map<std::string, std::size_t> inputs;
  for (Operand& input : call.inputs)
    inputs[input.name] =
        place(input_of(input, call, spec.effort), op.inputs[input.port], input.port, spec);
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
    place(output_of(output, port, clears_outputs, spec.effort), port, slot, spec);
  }
  spec.time_limit_s = 5;
  for (user::Argument& argument : spec.arguments) {
    if (argument.is_result() && call.request.paddings.contains(argument.name))
      set_padding(call.request.paddings.at(argument.name), argument);
    if (argument.is_workspace()) describe_workspace(device, call, argument);
    // Small projects often work on one element at a time.
    if (spec.effort.has_values) spec.time_limit_s += static_cast<double>(argument.bytes() >> 20);
  }
  spec.data_files = call.data_files;
}

}  // namespace tiletune::project
