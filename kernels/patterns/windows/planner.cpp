#include "kernels/patterns/windows/planner.h"

#include "kernels/patterns/windows/tilings.h"
#include "planner/npu/host_calls.h"
#include "planner/npu/stock_loops.h"

namespace tiletune::windows {
namespace {

Parameter list_attribute(std::string name, std::string meaning, bool optional) {
  return {.name = std::move(name),
          .meaning = std::move(meaning),
          .kind = Parameter::Kind::kText,
          .optional = optional};
}

std::vector<Parameter> attributes_of(Method method, bool is_gradient) {
  std::vector<Parameter> all;
  if (method > Method::kAverage || (method == Method::kAverage && is_gradient))
    all.push_back(list_attribute("size", "height and width of the result, such as 7:7", false));
  if (method <= Method::kAverage) {
    all.push_back(list_attribute("kernel", "height and width of a window, such as 3:3", false));
    all.push_back(list_attribute("stride", "steps down and across; otherwise the kernel", true));
    all.push_back(list_attribute("pads", "padding, as top:left:bottom:right", true));
    all.push_back(switch_of("ceil_mode", "keep a last window that passes the padding"));
  }
  if (method == Method::kAverage)
    all.push_back(switch_of("count_include_pad", "count the padding as zeros", 1));
  if (method == Method::kResize) {
    all.push_back(choice_of("mode", "how a pixel is made",
                            {"nearest", "linear", "nearest_exact", "linear_asymmetric"}));
    all.push_back(switch_of("align_corners", "the corner pixels of both images coincide"));
  }
  all.push_back(choice_of("format", "order of the axes", {"nchw", "nhwc", "nc1hwc0"}));
  return all;
}

}  // namespace

Members members_of(const Lines& t) {
  return TILETUNE_MEMBERS(t, t.sources, t.results, t.step, t.begin, t.end, t.divisor,
                          t.padding_after);
}

Planner::Planner(OpInfo info, Method method, bool is_gradient)
    : NpuPlanner(std::move(info)), method_(method), is_gradient_(is_gradient) {
  info_.attributes = attributes_of(method, is_gradient);
  if (method == Method::kArgmax && is_gradient) {
    info_.mixes_dtypes = true;
    info_.dtypes.insert(info_.dtypes.end(), {DType::kU16, DType::kI32});
  }
  info_.knobs = {
      cores_knob(),
      {.name = "depth", .meaning = "channels of a tile", .most = kMostLines},
      {.name = "columns", .meaning = "columns of the result in a tile", .most = kMostLines},
      {.name = "rows", .meaning = "rows of the result in a tile", .most = kMostLines},
      buffers_knob(),
      bypass_knob()};
}

Call Planner::call_of(const Problem& problem) const {
  const Fields& attrs = problem.attrs;
  const auto is_on = [&](std::string_view name) {
    return attrs.find(name) != nullptr && attrs.integer(name) != 0;
  };
  return {method_,
          is_gradient_,
          attrs.text("format"),
          list_in(problem, "kernel"),
          list_in(problem, "stride"),
          list_in(problem, "pads"),
          is_on("ceil_mode"),
          is_on("count_include_pad"),
          list_in(problem, "size"),
          method_ == Method::kResize ? attrs.text("mode") : "",
          is_on("align_corners")};
}

Shapes Planner::shapes(const Problem& problem) const {
  const std::vector<std::string> names = input_names({});
  return described(problem,
                   [&] { return shapes_of(call_of(problem), operands_of(problem, names)[0]); });
}

std::vector<std::string> Planner::input_names(const Fields& /*attrs*/) const {
  if (is_gradient_ && method_ == Method::kArgmax) return {"x", "dy", "argmax"};
  return {is_gradient_ ? "dy" : "x"};
}

void Planner::complete(Problem& problem) const {
  const std::vector<std::string> names = input_names({});
  if (problem.scope == Scope::kCall)
    throw InputError("scope", name() + " is a whole operator", "Leave it at operator");
  if (problem.inputs.size() > names.size()) {
    throw InputError(shape_field(problem),
                     fmt::format("{} takes only {}", name(), fmt::join(names, ", ")),
                     "Leave the others out");
  }
  if (!is_float(problem.dtype()))
    throw InputError("dtype", "the image must be of floats", "Choose from: f16, bf16, f32");
  const Shapes all = shapes(problem);
  std::vector<TensorType>& inputs = problem.inputs;
  if (names.size() == 1) return;
  if (inputs.size() == 1) inputs.push_back({all.result, problem.dtype()});
  if (inputs.size() == 2) inputs.push_back({all.marks, problem.dtype()});
  if (inputs[2].dtype == problem.dtype()) inputs[2].dtype = marks_dtype(all.dims);
  described(problem, [&] { return describe(operands_of(problem, names), call_of(problem)); });
}

Fields Planner::tiling_fields(const Candidate& candidate) const {
  const Tiling& t = tiling_of(candidate);
  return {{"tiles", i64(t.deal.items)},
          {"tiles_per_core", i64(t.deal.per_core)},
          {"read_columns", t.read_columns},
          {"input_slots", t.input_slots},
          {"output_slots", t.output_slots}};
}

std::vector<UbRegion> Planner::ub_map(const Candidate& candidate) const {
  return regions_of(tiling_of(candidate));
}

std::optional<Members> Planner::members(const Candidate& candidate) const {
  const Tiling& t = tiling_of(candidate);
  return TILETUNE_MEMBERS(t, t.dims.rows, t.dims.columns, t.dims.images, t.dims.channels,
                          t.dims.has_planes, t.dims.element_bytes, t.dims.fold, t.dims.marks,
                          t.dims.is_gradient, t.dims.grain, t.deal, t.depth, t.rows, t.columns,
                          t.read_columns, t.input_slots, t.output_slots, t.bypass, t.marks_at,
                          t.cleared_bytes, t.areas);
}

Baseline Planner::stock(const Problem& problem, const Device& device, Budget /*budget*/) const {
  const Tilings all(shapes(problem).dims, problem, device);
  return in_each_loop(device, work(problem, device), std::bind_front(&Tilings::even_split, &all));
}

std::unique_ptr<Space> Planner::tilings(const Problem& problem, const Device& device) const {
  return std::make_unique<Tilings>(shapes(problem).dims, problem, device);
}

Work Planner::work(const Problem& problem, const Device& /*device*/) const {
  return whole_work(shapes(problem).dims, problem.l2);
}

}  // namespace tiletune::windows
