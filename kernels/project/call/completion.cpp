// From what the user has said of a call to all of it.
#include <fmt/format.h>

#include "base/errors.h"
#include "kernels/project/call/test_values.h"
#include "kernels/project/project.h"

namespace tiletune::project {
namespace {

using framework::Port;
using framework::Presence;
using framework::Question;

constexpr int kPlainFormat = 2;

std::vector<Port> ports_of(const framework::Definition& op) {
  std::vector<Port> ports = op.inputs;
  ports.insert(ports.end(), op.outputs.begin(), op.outputs.end());
  return ports;
}

std::string combination_text(const std::vector<Port>& ports, const Combination& types) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < ports.size(); ++i)
    parts.push_back(fmt::format("{}={}", ports[i].name, types[i]->name));
  return std::ranges::count(types, types[0]) == std::ssize(types)
             ? types[0]->name
             : fmt::to_string(fmt::join(parts, " "));
}

bool fits(const std::vector<Port>& ports, const Combination& types, const Request& request) {
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const auto asked = request.dtypes.find(ports[i].name);
    if (types[i] == nullptr || (asked != request.dtypes.end() && asked->second != types[i]))
      return false;
  }
  return true;
}

std::vector<Combination> combinations_for(const framework::Definition& op, const Request& request) {
  const std::vector<Port> ports = ports_of(op);
  std::vector<Combination> fitting;
  std::set<std::string> known;
  for (const Combination& types : combinations_of(op)) {
    if (fits(ports, types, {}) && known.size() < 12) known.insert(combination_text(ports, types));
    if (fits(ports, types, request)) fitting.push_back(types);
  }
  if (fitting.empty())
    throw InputError("--dtype", fmt::format("the OpDef of {} lacks these types", op.name),
                     known.empty() ? "None of its types is emulated"
                                   : fmt::format("Choose from: {}", fmt::join(known, "; ")));
  return fitting;
}

void add_operands(const Port& port, std::size_t index, const std::vector<Shape>& shapes,
                  std::vector<Operand>& side) {
  if (shapes.empty() && port.presence == Presence::kRequired)
    throw InputError("--shape", fmt::format("the OpDef requires {}", port.name), "Give it a shape");
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    side.push_back(
        {port.presence == Presence::kList ? fmt::format("{}_{}", port.name, i) : port.name, index,
         shapes[i], nullptr, kPlainFormat});
  }
}

// Its shape says nothing of the others', nor theirs of it.
bool holds_parameters(const Port& port) {
  const Purport purport = purport_by_name(port.name).value_or(Purport::kData);
  const GraphType* type = port.dtypes.empty() ? nullptr : graph_type_numbered(port.dtypes[0]);
  return port.host_reads_values ||
         (purport != Purport::kData && purport != Purport::kFlags && purport != Purport::kIndices &&
          type != nullptr && !is_float(type->stored_as));
}

// A lone shape is for every input that must be there, as for an element-wise op.
void add_inputs(const framework::Definition& op, Call& call) {
  const auto& shapes = call.request.shapes;
  std::vector<const Port*> given;
  for (const Port& port : op.inputs) {
    if (shapes.contains(port.name) && !shapes.at(port.name).empty() && !holds_parameters(port))
      given.push_back(&port);
  }
  if (given.size() > 1)
    std::erase_if(given,
                  [&](const Port* port) { return call.request.values.contains(port->name); });
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    const Port& port = op.inputs[i];
    if (shapes.contains(port.name)) {
      add_operands(port, i, shapes.at(port.name), call.inputs);
    } else if (port.presence != Presence::kOptional) {
      if (holds_parameters(port))
        throw InputError("--input", fmt::format("the input {} has no values", port.name),
                         fmt::format("Give them, as in --input {}=0,1 or --input {}=FILE.npy",
                                     port.name, port.name));
      if (given.size() != 1)
        throw InputError("--shape", fmt::format("the input {} has none", port.name),
                         fmt::format("Give one, as in --shape {}=8x2048", port.name));
      std::vector<Shape> same = shapes.at(given[0]->name);
      if (port.presence != Presence::kList) same.resize(1);
      add_operands(port, i, same, call.inputs);
      call.assumed.push_back(
          fmt::format("{} has no --shape, so it takes that of {}", port.name, given[0]->name));
    }
  }
}

// Their shapes are left to InferShape. A list is as long as the first list of inputs.
void add_outputs(const framework::Definition& op, Call& call) {
  const auto list = std::ranges::find(op.inputs, Presence::kList, &Port::presence);
  const std::size_t members =
      list == op.inputs.end()
          ? 1
          : std::ranges::count(call.inputs, static_cast<std::size_t>(list - op.inputs.begin()),
                               &Operand::port);
  for (std::size_t i = 0; i < op.outputs.size(); ++i) {
    const Port& port = op.outputs[i];
    const auto given = call.request.shapes.find(port.name);
    // An output with an input's name is that input.
    if (const auto same = std::ranges::find(op.inputs, port.name, &Port::name);
        same != op.inputs.end()) {
      for (const Operand& input : call.inputs) {
        if (i64(input.port) == same - op.inputs.begin())
          call.outputs.push_back({input.name, i, input.shape, nullptr, kPlainFormat});
      }
      continue;
    }
    add_operands(port, i,
                 given != call.request.shapes.end()
                     ? given->second
                     : std::vector<Shape>(port.presence == Presence::kList ? members : 1),
                 call.outputs);
  }
  for (Operand& output : call.outputs)
    output.is_zeroed = call.request.zeroed.contains(op.outputs[output.port].name);
}

// The plain one, if the port has that with this type.
int format_for(const Port& port, const GraphType& type) {
  std::vector<int> formats;
  for (std::size_t row = 0; row < port.formats.size(); ++row) {
    if (port.formats.size() != port.dtypes.size() || port.dtypes[row] == type.number)
      formats.push_back(port.formats[row]);
  }
  return formats.empty() || std::ranges::count(formats, kPlainFormat) != 0 ? kPlainFormat
                                                                           : formats[0];
}

void set_types(const framework::Definition& op, const Combination& types, Call& call) {
  const std::vector<Port> ports = ports_of(op);
  for (std::size_t i = 0; i < ports.size(); ++i) call.port_types[ports[i].name] = types[i];
  const auto set = [&](Operand& operand, std::size_t index) {
    operand.type = types[index];
    operand.format = format_for(ports[index], *types[index]);
  };
  for (Operand& input : call.inputs) set(input, input.port);
  for (Operand& output : call.outputs) set(output, op.inputs.size() + output.port);
}

// Of several that fit, the first whose outputs InferDataType agrees with.
void choose_types(const Project& project, Call& call) {
  const framework::Definition& op = project.op();
  const std::vector<Combination> fitting = combinations_for(op, call.request);
  const auto is_inferred = [&](const Combination& types) {
    set_types(op, types, call);
    try {
      return std::ranges::equal(project.ask(Question::kInferDataTypes, call).outputs, call.outputs,
                                {}, &framework::Tensor::dtype,
                                [](const Operand& one) { return one.type->number; });
    } catch (const HostFailed&) {
      return false;  // an eager call never runs it
    }
  };
  const bool is_open = std::ranges::count(fitting, fitting[0]) != std::ssize(fitting);
  const auto tried =
      std::span(fitting).first(std::min<std::size_t>(is_open ? 32 : 0, fitting.size()));
  const auto inferred = std::ranges::find_if(tried, is_inferred);
  const Combination& chosen = inferred != tried.end() ? *inferred : fitting[0];
  set_types(op, chosen, call);
  const auto differs = [&](const Combination& other) {
    return std::ranges::any_of(call.inputs,
                               [&](const Operand& one) { return other[one.port] != one.type; }) ||
           std::ranges::any_of(call.outputs, [&](const Operand& one) {
             return other[op.inputs.size() + one.port] != one.type;
           });
  };
  if (std::ranges::any_of(fitting, differs))
    call.assumed.push_back("several of the OpDef's types fit; these were taken: " +
                           combination_text(ports_of(op), chosen));
}

// The caller of an op allocates its outputs, so projects get by with an InferShape that fails.
framework::Answer inferred_shapes(const Project& project, const Call& call, const Port& wanted) {
  try {
    return project.ask(Question::kInferShapes, call);
  } catch (HostFailed& failure) {
    failure.fault.message += fmt::format("; --shape {}=DIMS does without InferShape", wanted.name);
    for (const Operand& input : call.inputs) {
      if (input.is_guessed && project.op().inputs[input.port].host_reads_values)
        failure.fault.message +=
            fmt::format(", and --input {}=... replaces its made-up values", input.name);
    }
    throw HostFailed(failure.fault);
  }
}

void follow_an_input(const Port& port, Operand& output, Call& call) {
  if (call.inputs.empty())
    throw InputError("--shape", fmt::format("the output {} has none", port.name),
                     fmt::format("Give it, as in --shape {}=8x2048", port.name));
  auto model = std::ranges::find(call.inputs, port.shape_follows, &Operand::name);
  if (model == call.inputs.end()) {
    // The members of a list follow those of the first input.
    model = std::ranges::find(call.inputs,
                              call.inputs[0].name.substr(0, call.inputs[0].name.rfind('_')) +
                                  output.name.substr(port.name.size()),
                              &Operand::name);
    if (model == call.inputs.end()) model = call.inputs.begin();
    call.assumed.push_back(fmt::format("there is no InferShape, so {} takes the shape of {}",
                                       output.name, model->name));
  }
  output.shape = model->shape;
  output.shape_origin = "is that of " + model->name;
}

}  // namespace

bool offers_types(const framework::Definition& op, const Request& request) {
  const std::vector<Port> ports = ports_of(op);
  return std::ranges::any_of(combinations_of(op),
                             [&](const Combination& types) { return fits(ports, types, request); });
}

Call Project::with_types(Request request) const {
  Call call{std::move(request)};
  add_inputs(op_, call);
  add_outputs(op_, call);
  choose_types(*this, call);
  put_in_values(call.request, call.inputs);
  guess_small_inputs(op_, call);
  return call;
}

void Project::infer_shapes(Call& call) const {
  std::optional<framework::Answer> inferred;
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    Operand& output = call.outputs[i];
    const Port& port = op_.outputs[output.port];
    if (call.request.shapes.contains(port.name) ||
        std::ranges::count(op_.inputs, port.name, &Port::name) != 0)
      continue;
    if (!op_.infers_shapes) {
      follow_an_input(port, output, call);
      continue;
    }
    if (!inferred) inferred = inferred_shapes(*this, call, port);
    output.shape = inferred->outputs.at(i).shape;
    output.shape_origin = "comes from InferShape";
    if (std::ranges::any_of(output.shape, [](std::int64_t extent) { return extent < 0; }))
      throw InputError("--shape",
                       fmt::format("InferShape leaves the shape of {} open: {}", port.name,
                                   to_string(output.shape)),
                       fmt::format("Give it, as in --shape {}=8x2048", port.name));
  }
  put_in_values(call.request, call.outputs);
  guess_small_inputs(op_, call);
}

}  // namespace tiletune::project
