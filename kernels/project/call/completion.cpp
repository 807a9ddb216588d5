// From what the user has said of a call to all of it.
#include <fmt/format.h>

#include "base/errors.h"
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

std::vector<Combination> combinations_for(const framework::Definition& op, const Request& request) {
  const std::vector<Port> ports = ports_of(op);
  std::vector<Combination> fitting;
  std::set<std::string> known;
  for (const Combination& types : combinations_of(op)) {
    if (std::ranges::count(types, nullptr) != 0) continue;
    if (known.size() < 12) known.insert(combination_text(ports, types));
    bool fits = true;
    for (std::size_t i = 0; i < ports.size(); ++i) {
      const auto asked = request.dtypes.find(ports[i].name);
      fits = fits && (asked == request.dtypes.end() || asked->second == types[i]);
    }
    if (fits) fitting.push_back(types);
  }
  if (fitting.empty())
    throw InputError("--dtype", fmt::format("the OpDef of {} lacks these types", op.name),
                     known.empty() ? "None of its types is emulated"
                                   : fmt::format("Choose from: {}", fmt::join(known, "; ")));
  return fitting;
}

void add_operands(const Port& port, std::size_t index, const std::vector<Shape>& shapes,
                  std::vector<Operand>& side) {
  const bool has_plain =
      port.formats.empty() || std::ranges::count(port.formats, kPlainFormat) != 0;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    side.push_back(
        {port.presence == Presence::kList ? fmt::format("{}_{}", port.name, i) : port.name, index,
         shapes[i], nullptr, has_plain ? kPlainFormat : port.formats[0]});
  }
}

// A lone shape is for every input that must be there, as for an element-wise op.
void add_inputs(const framework::Definition& op, Call& call) {
  const auto& shapes = call.request.shapes;
  std::vector<const Port*> given;
  for (const Port& port : op.inputs) {
    if (shapes.contains(port.name)) given.push_back(&port);
  }
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    const Port& port = op.inputs[i];
    if (shapes.contains(port.name)) {
      add_operands(port, i, shapes.at(port.name), call.inputs);
    } else if (port.presence != Presence::kOptional) {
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
    add_operands(port, i,
                 given != call.request.shapes.end()
                     ? given->second
                     : std::vector<Shape>(port.presence == Presence::kList ? members : 1),
                 call.outputs);
  }
  for (Operand& output : call.outputs)
    output.is_zeroed = call.request.zeroed.contains(op.outputs[output.port].name);
}

void set_types(const framework::Definition& op, const Combination& types, Call& call) {
  for (std::size_t i = 0; const Port& port : ports_of(op)) call.port_types[port.name] = types[i++];
  for (Operand& input : call.inputs) input.type = types[input.port];
  for (Operand& output : call.outputs) output.type = types[op.inputs.size() + output.port];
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
  if (is_open)
    call.assumed.push_back("several of the OpDef's types fit; these were taken: " +
                           combination_text(ports_of(op), chosen));
}

}  // namespace

Call Project::with_types(Request request) const {
  Call call{std::move(request)};
  add_inputs(op_, call);
  add_outputs(op_, call);
  choose_types(*this, call);
  return call;
}

void Project::infer_shapes(Call& call) const {
  std::optional<framework::Answer> inferred;
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    Operand& output = call.outputs[i];
    const Port& port = op_.outputs[output.port];
    if (call.request.shapes.contains(port.name)) continue;
    const std::string remedy = fmt::format("Give it, as in --shape {}=8x2048", port.name);
    if (op_.infers_shapes) {
      if (!inferred) inferred = ask(Question::kInferShapes, call);
      output.shape = inferred->outputs.at(i).shape;
      if (std::ranges::any_of(output.shape, [](std::int64_t extent) { return extent < 0; }))
        throw InputError("--shape",
                         fmt::format("InferShape leaves the shape of {} open: {}", port.name,
                                     to_string(output.shape)),
                         remedy);
      continue;
    }
    if (call.inputs.empty())
      throw InputError("--shape", fmt::format("the output {} has none", port.name), remedy);
    auto model = std::ranges::find(
        call.inputs, port.shape_follows.empty() ? output.name : port.shape_follows, &Operand::name);
    if (model == call.inputs.end()) {
      model = call.inputs.begin();
      call.assumed.push_back(fmt::format("there is no InferShape, so {} takes the shape of {}",
                                         output.name, model->name));
    }
    output.shape = model->shape;
  }
}

}  // namespace tiletune::project
