// Walks a model's graphs in the order in which they run.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/errors.h"
#include "base/text.h"
#include "readers/models/onnx/trace.h"

namespace tiletune::net {
namespace {

using Tensors = std::vector<Tensor*>;

constexpr std::int64_t kMostUnrolledTrips = 256;

// One run of one graph.
struct Frame {
  const Graph* graph;
  const Frame* outer;  // whose names it sees
  std::int64_t opset;
  std::size_t depth = 0;
  std::int64_t calls = 1;
  std::vector<std::string> assumed{};
  std::map<std::string, const Attribute*> arguments{};  // of a function
  std::unordered_map<std::string, Tensor*> tensors{};

  [[nodiscard]] Frame within(const Graph& inner) const {
    return {&inner, this, opset, depth + 1, calls, assumed, arguments};
  }
  void assume(const char* what) {
    if (std::ranges::count(assumed, what) == 0) assumed.emplace_back(what);
  }
};

const Graph& subgraph(const Step& step, const char* name) {
  require(step.attributes.at(name)->graph != nullptr);
  return *step.attributes.at(name)->graph;
}

class Walker {
 public:
  Walker(const Model& model, const Dimensions& dimensions, const std::string& path, Trace& trace)
      : model_(model), dimensions_(dimensions), path_(path), trace_(trace) {}

  Tensors run(Frame frame, const Tensors& inputs) {
    if (frame.depth > kMostNesting) {
      throw InputError(
          path_, fmt::format("its functions and subgraphs nest more than {} deep", kMostNesting),
          "Check that no function calls itself");
    }
    const Graph& graph = *frame.graph;
    spend(1);
    for (std::size_t i = 0; i < graph.inputs.size(); ++i)
      frame.tensors[graph.inputs[i]] = i < inputs.size() ? inputs[i] : nullptr;
    for (const auto& [name, tensor] : graph.initializers) {
      Tensor*& copy = initializers_[&tensor];
      if (copy == nullptr) copy = trace_.add(tensor);
      if (frame.tensors[name] == nullptr) frame.tensors[name] = copy;
    }
    for (const Node& node : graph.nodes) {
      const std::size_t earlier_steps = trace_.steps().size();
      const Tensors results = results_of(node, frame);
      for (std::size_t i = 0; i < node.outputs.size(); ++i)
        bind(node.outputs[i], i < results.size() ? results[i] : nullptr, frame);
      if (trace_.steps().size() == earlier_steps) spend(1);
    }
    Tensors outputs;
    for (const std::string& name : graph.outputs) {
      Tensor* const found = find(name, frame);
      outputs.push_back(found != nullptr ? found : undefined());
    }
    return outputs;
  }

 private:
  [[nodiscard]] std::int64_t spent() const { return idle_steps_ + std::ssize(trace_.steps()); }

  // For what takes time but adds no step.
  void spend(std::int64_t steps) {
    if (idle_steps_ += steps; spent() > kMostSteps)
      throw InputError(path_, fmt::format("it runs more than {} nodes", with_commas(kMostSteps)),
                       "Export a part of it");
  }

  Tensor* undefined() { return trace_.add({.why_unknown = "no node makes one of its inputs"}); }

  Tensor* find(const std::string& name, const Frame& innermost) {
    if (name.empty()) return nullptr;
    for (const Frame* frame = &innermost; frame != nullptr; frame = frame->outer) {
      if (frame->tensors.contains(name)) return frame->tensors.at(name);
    }
    return undefined();
  }

  // Where the rules give no shape, the file may have one.
  void bind(const std::string& name, Tensor* tensor, Frame& frame) {
    if (tensor == nullptr) tensor = undefined();
    frame.tensors[name] = tensor;
    const auto declared = frame.graph->declarations.find(name);
    if (tensor->shape || declared == frame.graph->declarations.end()) return;
    tensor->shape = dimensions_.shape_of(declared->second);
    tensor->element = trace_.retyped(declared->second.element);
  }

  Step step_of(const Node& node, const Frame& frame) {
    Step step{.type = node.type,
              .is_contrib = node.is_contrib,
              .opset = frame.opset,
              .calls = frame.calls,
              .assumed = frame.assumed};
    for (const std::string& name : node.inputs) step.inputs.push_back(find(name, frame));
    for (const auto& [name, attribute] : node.attributes) {
      if (attribute.reference.empty()) {
        step.attributes[name] = &attribute;
      } else if (frame.arguments.contains(attribute.reference)) {
        step.attributes[name] = frame.arguments.at(attribute.reference);
      }
    }
    return step;
  }

  Tensors results_of(const Node& node, const Frame& frame) {
    spend(0);
    Step step = step_of(node, frame);
    if (model_.functions.contains(node.callee))
      return call(model_.functions.at(node.callee), step, frame);
    Tensors results;
    step.failure = obstacle_to([&] {
      if (step.type == "If") results = branch(step, frame);
      if (step.type == "Loop") results = loop(step, frame);
      if (step.type == "Scan") results = scan(step, frame);
      if (Tensor* const one = sequence_result(step, trace_)) results = {one};
    });
    return results.empty() ? trace_.run(std::move(step), node.outputs.size()) : results;
  }

  Tensors call(const Function& function, const Step& step, const Frame& caller) {
    Frame frame = caller.within(function.body);
    frame.outer = nullptr;
    frame.opset = function.opset;
    frame.arguments = step.attributes;
    for (const auto& [name, attribute] : function.defaults)
      frame.arguments.emplace(name, &attribute);
    return run(std::move(frame), step.inputs);
  }

  // If data decides, the branch whose shapes work out best, and then the longer one.
  Tensors branch(const Step& step, const Frame& frame) {
    const auto frame_for = [&](bool holds) {
      return frame.within(subgraph(step, holds ? "then_branch" : "else_branch"));
    };
    if (const auto known = step.input(0).scalar()) return run(frame_for(*known != 0), {});
    std::map<std::pair<std::int64_t, std::int64_t>, Tensors> by_merit;
    for (const bool holds : {true, false}) {
      Frame inner = frame_for(holds);
      inner.assume("branch");
      const std::int64_t first = std::ssize(trace_.steps());
      Tensors results = run(std::move(inner), {});
      const std::int64_t failures =
          std::count_if(trace_.steps().begin() + first, trace_.steps().end(),
                        [](const Step& one) { return !one.failure.empty(); });
      by_merit.emplace(std::pair(failures, first - std::ssize(trace_.steps())), std::move(results));
    }
    trace_.guesses.insert("data decides an If, and only one of its branches is counted");
    Tensors results = by_merit.begin()->second;
    for (Tensor*& one : results) one = trace_.join(*one, {one, step.inputs[0]});
    return results;
  }

  // What is constant in one trip need not be in the next.
  Tensor* varying(Tensor* tensor) {
    return tensor == nullptr ? nullptr : trace_.join(*tensor, {tensor});
  }

  Tensor* stacked(const Tensors& slices, std::optional<std::int64_t> count, std::int64_t axis = 0) {
    Tensor all{.why_unknown = "data decides how often a Loop runs"};
    if (!slices.empty() && !slices.back()->shape) all.why_unknown = slices.back()->why_unknown;
    if (!slices.empty() && slices.back()->shape && count) {
      Shape shape = *slices.back()->shape;
      shape.insert(shape.begin() + axis_in(std::ssize(shape) + 1, axis), *count);
      require(is_sound(shape));
      all = {slices.back()->element, shape};
    }
    return trace_.join(all, slices);
  }

  // Trips are unrolled while constants decide them. One more then stands for all the rest.
  Tensors loop(const Step& step, const Frame& frame) {
    const Graph& body = subgraph(step, "body");
    require(step.inputs.size() >= 2 && body.outputs.size() + 1 >= step.inputs.size());
    const auto most = step.has_input(0) ? step.input(0).scalar() : std::optional<Number>(INT64_MAX);
    Tensors state(step.inputs.begin() + 1, step.inputs.end());  // the condition comes first
    if (state[0] == nullptr) state[0] = trace_.add({Element::kBool, Shape{}, Numbers{1}, true});
    std::vector<Tensors> slices(body.outputs.size() - state.size());
    std::optional<std::int64_t> trips = 0;
    for (bool is_last = false; !is_last && (!most || *trips < *most) && state[0]->scalar() != 0;) {
      Frame inner = frame.within(body);
      Tensors inputs{trace_.add_integers({}, {*trips})};
      inputs.insert(inputs.end(), state.begin(), state.end());
      const bool is_certain = most && state[0]->scalar();
      is_last = !is_certain || *trips == kMostUnrolledTrips || spent() > kMostSteps / 2;
      if (!is_last) {
        ++*trips;
      } else {
        for (Tensor*& one : inputs) one = varying(one);
        inner.assume("trips");
        const bool is_counted = is_certain && *most <= INT32_MAX;
        if (is_counted) inner.calls = times(inner.calls, whole(*most) - *trips);
        if (!is_counted)
          trace_.guesses.insert("data decides how often a Loop runs, and one trip is counted");
        trips = is_counted ? std::optional(whole(*most)) : std::nullopt;
      }
      const Tensors results = run(std::move(inner), inputs);
      const std::size_t first = step.has_input(1) ? 0 : 1;
      std::copy(results.begin() + first, results.begin() + state.size(), state.begin() + first);
      for (std::size_t i = 0; i < slices.size(); ++i)
        slices[i].push_back(results[state.size() + i]);
    }
    Tensors results(state.begin() + 1, state.end());
    for (Tensor*& one : results) {
      if (trips || one == nullptr) continue;
      one = trace_.join(*one, {one, state[0], step.inputs[0]});
      if (one->items)
        *one = {.why_unknown = "data decides how often a Loop runs", .maker = one->maker};
    }
    for (const Tensors& of_one : slices) results.push_back(stacked(of_one, trips));
    return results;
  }

  // All trips have the same shapes.
  Tensors scan(const Step& step, const Frame& frame) {
    const std::int64_t scanned = step.integer("num_scan_inputs", 0);
    require(step.opset > 8 && scanned > 0 && scanned <= std::ssize(step.inputs));
    const std::size_t states = step.inputs.size() - scanned;
    const Shape axes = step.integers("scan_input_axes", Shape(scanned, 0));
    std::int64_t trips = 0;
    Tensors inputs;
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
      Shape shape = step.shape(i);
      if (i >= states) {
        const auto axis = shape.begin() + axis_in(step.rank(i), axes.at(i - states));
        trips = *axis;
        shape.erase(axis);
      }
      inputs.push_back(trace_.join({step.input(i).element, shape}, {step.inputs[i]}));
    }
    Frame inner = frame.within(subgraph(step, "body"));
    inner.calls = times(inner.calls, trips);
    Tensors results = run(std::move(inner), inputs);
    const Shape result_axes = step.integers("scan_output_axes", Shape(results.size(), 0));
    for (std::size_t i = states; i < results.size(); ++i)
      results[i] = stacked({results[i]}, trips, result_axes.at(i - states));
    return results;
  }

  const Model& model_;
  const Dimensions& dimensions_;
  const std::string& path_;
  Trace& trace_;
  std::map<const Tensor*, Tensor*> initializers_;
  std::int64_t idle_steps_ = 0;
};

}  // namespace

void trace_model(const Model& model, const Dimensions& dimensions, const std::string& path,
                 Trace& trace) {
  Tensors inputs;
  for (const std::string& name : model.graph.inputs) {
    const bool is_weight = model.graph.initializers.contains(name);
    inputs.push_back(is_weight ? nullptr : trace.add(dimensions.input(name)));
  }
  trace.outputs =
      Walker(model, dimensions, path, trace).run({&model.graph, nullptr, model.opset}, inputs);
}

}  // namespace tiletune::net
