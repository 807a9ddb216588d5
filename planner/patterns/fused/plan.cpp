#include "planner/patterns/fused/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/arithmetic.h"
#include "planner/formula/expansion.h"
#include "planner/npu/host_calls.h"

namespace tiletune::fused {
namespace {

constexpr std::array kIndices{std::pair{"position", kPerPosition}, std::pair{"row", kPerRow},
                              std::pair{"column", kPerColumn}};

std::vector<std::string> names_of(const std::vector<Tensor>& tensors) {
  std::vector<std::string> names(tensors.size());
  std::ranges::transform(tensors, names.begin(), &Tensor::name);
  return names;
}

DType promoted(DType a, DType b) {
  if (a == b || b == DType::kBool) return a;
  if (a == DType::kBool) return b;
  if (is_float(a) != is_float(b)) return is_float(a) ? a : b;
  if (is_float(a)) return DType::kF32;
  return size_bytes(a) == size_bytes(b) ? DType::kI32 : size_bytes(a) > size_bytes(b) ? a : b;
}

// As in PyTorch, a single element beside a tensor counts only if it is of a higher kind.
DType promoted(const Recipe& recipe, const std::vector<TensorType>& inputs) {
  const auto kind = [](DType type) { return is_float(type) ? 2 : type == DType::kBool ? 0 : 1; };
  std::optional<DType> of_tensors, of_singles;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& input = recipe.inputs[i];
    if (input.role > kWhole || input.holds_bits) continue;
    std::optional<DType>& so_far = element_count(inputs[i].shape) == 1 ? of_singles : of_tensors;
    so_far = promoted(so_far.value_or(DType::kBool), inputs[i].dtype);
  }
  if (of_singles && (!of_tensors || kind(*of_singles) > kind(*of_tensors))) return *of_singles;
  return of_tensors.value_or(inputs[0].dtype);
}

std::optional<DType> declared_type(const Tensor& tensor, const Recipe& recipe,
                                   const std::vector<TensorType>& inputs) {
  if (tensor.holds_bits) return DType::kU8;
  if (tensor.like.empty()) return tensor.dtype;
  return inputs
      .at(std::ranges::find(recipe.inputs, tensor.like, &Tensor::name) - recipe.inputs.begin())
      .dtype;
}

void add_ports(const Tensor& tensor, Port port, std::vector<Port>& ports) {
  port.role = tensor.role;
  if (tensor.holds_bits) port.type = kBits;
  port.part = tensor.is_halved ? kFirstHalf : kAll;
  ports.push_back(port);
  port.part = kSecondHalf;
  if (tensor.is_halved) ports.push_back(port);
}

Port port_for(std::size_t tensor, DType type) {
  return {static_cast<std::uint8_t>(tensor), static_cast<Type>(element_of(type)), kAny, kAll, 0};
}

std::string name_of(const Tensor& tensor, Part part) {
  return part == kAll ? tensor.name : fmt::format("{}_{}", tensor.name, part);
}

// With the ports of as many inputs as the problem has.
operators::FusedCall call_of(const Recipe& recipe, const Problem& problem) {
  const auto integer_or = [&](const char* name, std::int64_t otherwise) {
    return problem.attrs.find(name) != nullptr ? problem.attrs.integer(name) : otherwise;
  };
  operators::FusedCall call{{},
                            {},
                            recipe.axes,
                            list_in(problem, "axes"),
                            integer_or("keepdims", recipe.keepdims ? 1 : 0) != 0,
                            integer_or("axis", -1),
                            integer_or("depth", 0),
                            {},
                            integer_or("groups", recipe.groups),
                            recipe.has_pairs};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i)
    add_ports(recipe.inputs[i], port_for(i, problem.inputs[i].dtype), call.inputs);
  return call;
}

// Such a formula gives integers for integers.
bool keeps_integers(const Program& program, const std::vector<float>& attributes) {
  const auto is_whole = [](float number) {
    return number == std::floor(number) && std::abs(number) <= 0x1p24F;
  };
  return std::ranges::all_of(program.steps, [&](const Step& step) {
    const formula::Node& node = step.node;
    if (node.action == formula::Action::kAttribute) return is_whole(attributes[node.index]);
    const bool is_inexact =
        node.arithmetic == Arithmetic::kDiv || node.arithmetic >= Arithmetic::kExp;
    return !is_inexact && std::ranges::all_of(step.from, is_whole, &Value::number);
  });
}

class Planning {
 public:
  Planning(Recipe recipe, const Problem& problem)
      : problem_(problem),
        names_(names_of(recipe.inputs)),
        operands_(operands_of(problem, names_)) {
    plan_.recipe = std::move(recipe);
    plan_.call = call_of(plan_.recipe, problem);
  }

  Plan run() && {
    operators::FusedCall& call = plan_.call;
    const operators::FusedSpace space(operands_, call);
    plan_.whole = space.whole();
    for (std::size_t axis = 0; axis < plan_.whole.size(); ++axis) {
      if (space.is_reduced(axis)) plan_.axes.push_back(i64(axis));
    }
    narrow_roles();
    for (const auto& [name, role] : kIndices) {
      if (plan_.recipe.has_indices && plan_.recipe.formula.find(name) != std::string::npos)
        call.inputs.push_back({0, kIndex, role, kAll, 0});
    }
    choose_types();
    const auto made = operators::describe_fused(operands_, call);
    plan_.dims = made.dims;
    for (std::size_t i = 0; i < made.outputs.size(); ++i)
      plan_.tensors[problem_.inputs.size() + i].shape = made.outputs[i];
    return std::move(plan_);
  }

 private:
  // A single element is kept as a number, and the only other input must fill its tiles.
  void narrow_roles() {
    std::vector<Port>& ports = plan_.call.inputs;
    const auto has_many = [&](const Port& port) {
      return port.role <= kWhole && element_count(problem_.inputs[port.tensor].shape) > 1;
    };
    const auto many = std::ranges::count_if(ports, has_many);
    for (Port& port : ports) {
      if (port.role != kAny || many == 0) continue;
      if (!has_many(port)) {
        port.role = kOne;
      } else if (many == 1 && plan_.call.depth == 0) {
        port.role = kWhole;
      }
    }
  }

  void choose_types() {
    const DType usual = promoted(plan_.recipe, problem_.inputs);
    const auto is_of_floats = [](const TensorType& one) { return is_float(one.dtype); };
    const auto is_wide = [](const TensorType& one) {
      return !is_float(one.dtype) && size_bytes(one.dtype) >= 4;
    };
    const bool has_wide_integers = std::ranges::any_of(problem_.inputs, is_wide);
    const bool has_groups = plan_.recipe.axes != UsualAxes::kNoGroups;
    const bool only_integers = std::ranges::none_of(problem_.inputs, is_of_floats);
    compile(usual, only_integers && !has_groups);
    if (!only_integers) return;
    const bool is_exact = keeps_integers(plan_.program, plan_.call.attributes);
    // Bytes are exact in floats too, unless a result wraps around.
    const bool wraps = std::ranges::any_of(
        plan_.call.outputs, [](const Port& port) { return port.type == kI8 || port.type == kU8; });
    // A fill has only numbers that f32 holds, but not every chip can cast those to i64.
    const bool fills =
        usual == DType::kI32 && std::ranges::none_of(plan_.program.steps, [](const Step& step) {
          return step.node.action == formula::Action::kLoad;
        });
    const bool in_integers = is_exact && !has_groups && !fills && (has_wide_integers || wraps) &&
                             std::ranges::none_of(plan_.tensors, is_of_floats);
    if (!in_integers) compile(is_exact ? usual : DType::kF32, false);
  }

  void compile(DType usual, bool in_integers) {
    const Recipe& recipe = plan_.recipe;
    operators::FusedCall& call = plan_.call;
    plan_.tensors = problem_.inputs;
    call.outputs.clear();
    for (const Tensor& one : recipe.outputs) {
      const DType type = declared_type(one, recipe, problem_.inputs).value_or(usual);
      add_ports(one, port_for(plan_.tensors.size(), type), call.outputs);
      plan_.tensors.push_back({{}, type});
    }
    operators::require(call.inputs.size() + call.outputs.size() <= kMostPorts, "it has more than ",
                       kMostPorts, " tensors");
    Form form{};
    form.inputs = u32(std::ssize(call.inputs));
    form.outputs = u32(std::ssize(call.outputs));
    std::ranges::copy(call.outputs, std::ranges::copy(call.inputs, form.ports).out);

    formula::Graph graph;
    formula::Names names = known_names(graph);
    formula::expand(recipe.formula,
                    {recipe.axes != UsualAxes::kNoGroups, in_integers, recipe.has_pairs}, names,
                    graph);
    std::vector<formula::NodeId> stores;
    for (std::uint32_t index = form.inputs; index < port_count(form); ++index) {
      const Port& port = form.ports[index];
      const formula::NodeId result =
          names.at(name_of(recipe.outputs[port.tensor - recipe.inputs.size()], port.part));
      const Place place = port.role == kPerGroup      ? Place::kGroup
                          : port.role == kPerPosition ? Place::kNone
                                                      : Place::kTile;
      stores.push_back(graph.store(
          index, place, port.type == kBool || port.type == kBits ? graph.truth(result) : result));
    }
    plan_.program = schedule(graph, stores, form, in_integers);
  }

  formula::Names known_names(formula::Graph& graph) {
    formula::Names names;
    for (std::uint32_t index = 0; const Port& port : plan_.call.inputs) {
      const std::string name =
          port.type == kIndex
              ? std::ranges::find(kIndices, port.role, [](auto one) { return one.second; })->first
              : name_of(plan_.recipe.inputs[port.tensor], port.part);
      const Place place = port.role == kOne        ? Place::kNumber
                          : port.role == kPerGroup ? Place::kGroup
                                                   : Place::kTile;
      names[name] = graph.load(index++, place, port.type == kBool || port.type == kBits);
    }
    plan_.call.attributes.clear();
    for (const std::string& name : plan_.recipe.numbers) {
      names[name] = graph.attribute(u32(std::ssize(plan_.call.attributes)));
      plan_.call.attributes.push_back(static_cast<float>(problem_.attrs.real(name)));
    }
    return names;
  }

  const Problem& problem_;
  std::vector<std::string> names_;
  operators::Operands operands_;
  Plan plan_{};
};

}  // namespace

void complete_with(const Recipe& recipe, Problem& problem) {
  const std::vector<std::string> names = names_of(recipe.inputs);
  if (problem.inputs.size() > names.size()) {
    throw InputError(shape_field(problem),
                     fmt::format("{} takes only {}", problem.op, fmt::join(names, ", ")),
                     "Give a shape for each, or only for the first");
  }
  described(problem, [&] {
    const operators::Operands operands = operands_of(problem, names);
    const operators::FusedCall call = call_of(recipe, problem);
    const operators::FusedSpace space(operands, call);
    for (const Tensor& input : std::span(recipe.inputs).subspan(problem.inputs.size())) {
      std::vector<Port> ports;
      add_ports(input, {}, ports);
      const Shape shape = space.usual_shape(ports[0]);
      problem.inputs.push_back(
          {shape.empty() ? Shape{1} : shape,
           declared_type(input, recipe, problem.inputs).value_or(problem.dtype())});
    }
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < space.whole().size(); ++axis) {
      if (space.is_reduced(axis)) axes.push_back(axis);
    }
    if (!axes.empty()) problem.attrs.set("axes", fmt::to_string(fmt::join(axes, ":")));
  });
  // One type for all inputs does not mean masks.
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const Tensor& input = recipe.inputs[i];
    if (input.holds_bits || (input.dtype == DType::kBool && is_float(problem.inputs[i].dtype)))
      problem.inputs[i].dtype = *declared_type(input, recipe, problem.inputs);
  }
}

std::shared_ptr<const Plan> plan_of(Recipe recipe, const Problem& problem) {
  return described(problem, [&] {
    return std::make_shared<const Plan>(Planning(std::move(recipe), problem).run());
  });
}

std::shared_ptr<const Plan> plan_on(const Features& chip, std::shared_ptr<const Plan> plan) {
  std::vector<Fusion> fusions = fusions_of(plan->program, u32(chip.vector_registers));
  if (fusions.empty()) return plan;
  Plan made = *plan;
  Form& form = made.program.form;
  form.needs[kOnMemory] = {1, form.tiles, form.groups, form.tables, form.selects, form.pairs, 1};
  std::ranges::transform(fusions, &form.needs[kWholePasses], &Fusion::needs);
  made.fusions = std::move(fusions);
  return std::make_shared<const Plan>(std::move(made));
}

}  // namespace tiletune::fused
