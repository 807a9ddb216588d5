#include "planner/op_planner.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/errors.h"
#include "base/text.h"
#include "planner/formula/syntax.h"

namespace tiletune {
namespace {

DType dtype_of(const OpInfo& op, std::string_view text) {
  const DType dtype = parse_dtype(text);
  if (std::ranges::count(op.dtypes, dtype) != 0) return dtype;
  std::vector<std::string> names;
  for (const DType type : op.dtypes) names.emplace_back(name(type));
  throw InputError("dtype", fmt::format("{} does not take {}", op.name, name(dtype)),
                   fmt::format("Choose from: {}", fmt::join(names, ", ")));
}

// "b=8:a=4x8" becomes "4x8:8". A piece without a name stands for all inputs that have none.
std::string in_order(std::string_view text, const std::vector<std::string>& names,
                     std::string_view field) {
  if (text.find('=') == std::string_view::npos) return std::string(text);
  if (names.empty())
    throw InputError(field, "this op's inputs have no names", "List them in order, with : between");
  std::vector<std::string> pieces(names.size());
  std::string usual;
  for (const std::string_view piece : split(text, ":")) {
    const std::size_t equals = piece.find('=');
    const std::string_view name = trim(piece.substr(0, equals));
    const auto known = std::ranges::find(names, name);
    if (equals != std::string_view::npos && known == names.end())
      throw InputError(field, fmt::format("there is no input '{}'", name), suggest(name, names));
    std::string& place = equals == std::string_view::npos ? usual : pieces[known - names.begin()];
    if (!place.empty())
      throw InputError(field, fmt::format("'{}' is a second one for its input", piece), "Give one");
    place = trim(piece.substr(equals + 1));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (pieces[i].empty()) pieces[i] = usual;
    if (!pieces[i].empty()) continue;
    throw InputError(field, fmt::format("the input {} has none", names[i]),
                     fmt::format("Add --{} {}=..., or one without a name", field, names[i]));
  }
  return fmt::to_string(fmt::join(pieces, ":"));
}

std::vector<TensorType> inputs_of(const OpInfo& op, const ProblemText& text,
                                  const std::vector<std::string>& names) {
  std::vector<Shape> shapes =
      parse_shapes(in_order(text.shape, names, "shape"), op.takes_empty_tensors);
  const std::string listed = in_order(text.dtype, names, "dtype");
  const std::vector<std::string_view> dtypes = split(listed, ":");
  if (shapes.size() == 1 && text.dtype.find('=') != std::string::npos)
    shapes.assign(dtypes.size(), Shape(shapes[0]));
  if (dtypes.size() != 1 && dtypes.size() != shapes.size()) {
    throw InputError("dtype",
                     fmt::format("it lists {} types for {} shapes", dtypes.size(), shapes.size()),
                     "Give one for all, or one for each");
  }
  std::vector<TensorType> inputs;
  for (Shape& shape : shapes) {
    inputs.push_back({std::move(shape), dtype_of(op, dtypes[inputs.size() % dtypes.size()])});
    if (!op.mixes_dtypes && inputs.back().dtype != inputs[0].dtype)
      throw InputError("dtype", fmt::format("the inputs of {} must have one type", op.name),
                       "Give one");
  }
  return inputs;
}

}  // namespace

std::vector<Parameter> OpInfo::knobs_on(const Device& device) const {
  std::vector<Parameter> offered = knobs;
  if (device.features().vector_registers == 0)
    std::erase_if(offered, std::mem_fn(&Parameter::needs_registers));
  return offered;
}

TempSizes OpPlanner::temp_sizes(const Problem&, const Device&, Budget) const {
  throw InputError("op", name() + " has no temp buffer", "Use tune or run");
}

StockPlan OpPlanner::stock_plan(const Problem&, const Device&, Budget) const {
  throw InputError("op", name() + " has no vendor's rule", "Use tune or run");
}

std::vector<std::string> assignments_in(const std::vector<std::string>& lists) {
  std::vector<std::string> assignments;
  for (const std::string& list : lists) {
    const std::size_t earlier = assignments.size();
    const char* expr = nullptr;  // where a formula starts, as long as it goes on
    for (const std::string_view piece : split(list, ";,")) {
      if (piece.empty()) continue;
      const std::string key = canonical(piece.substr(0, piece.find('=')));
      if (expr == nullptr && key == "expr") {
        expr = piece.data();
        assignments.emplace_back();
      }
      if (formula::is_attribute(key) && piece.find('=') != std::string_view::npos &&
          piece.find("==") == std::string_view::npos)
        expr = nullptr;
      if (expr != nullptr) {
        assignments.back().assign(expr, piece.data() + piece.size());
        continue;
      }
      if (assignments.size() > earlier && piece.find('=') == std::string_view::npos) {
        assignments.back() += fmt::format(",{}", piece);
      } else {
        assignments.emplace_back(piece);
      }
    }
  }
  return assignments;
}

Problem make_problem(const OpPlanner& planner, const ProblemText& text) {
  Problem problem{planner.name(), {}, {}, parse_scope(text.scope), parse_l2_state(text.l2)};
  const std::vector<Parameter>& attributes = planner.info().attributes;
  const Fields given = parse_assignments(assignments_in(text.attrs), attributes, "attribute");
  for (const Parameter& attribute : attributes) {
    if (const Value* value = given.find(attribute.name)) {
      problem.attrs.set(attribute.name, *value);
    } else if (attribute.fallback) {
      problem.attrs.set(attribute.name, *attribute.fallback);
    } else if (!attribute.optional) {
      throw InputError(
          fmt::format("attribute '{}'", attribute.name), "it is missing",
          fmt::format("Give the {} with --attr {}=VALUE", attribute.meaning, attribute.name));
    }
  }
  problem.inputs = inputs_of(planner.info(), text, planner.input_names(problem.attrs));
  planner.complete(problem);
  return problem;
}

void check_device(const OpPlanner& op, const Problem& problem, const Device& device) {
  if (!op.info().runs_on(device)) {
    throw InputError("device",
                     fmt::format("{} runs on {}, and {} is none", op.name(),
                                 op.info().uses_ub ? "NPUs" : "GPUs", device.name),
                     "Choose one such as " + op.info().default_device);
  }
  if (!op.info().uses_ub && problem.scope == Scope::kCall)
    throw InputError("scope", "a GPU has no UB to hold a call", "Leave it at operator");
}

bool has_library_call(std::string_view op, const Device& device) {
  const char* calls = device.features().other_library;
  return calls == nullptr || std::ranges::count(split(calls, " "), op) != 0;
}

void check_library_call(std::string_view op, const Device& device) {
  if (has_library_call(op, device)) return;
  throw InputError("device", fmt::format("the vendor's library has no {} for {}", op, device.name),
                   fmt::format("Choose another device, or one of: {}",
                               fmt::join(split(device.features().other_library, " "), ", ")));
}

void warn_if_beyond_ub(const Device& device, std::int64_t tensor_bytes, std::int64_t temp_bytes,
                       std::vector<std::string>& warnings) {
  if (tensor_bytes + temp_bytes <= device.ub_bytes) return;
  warnings.push_back(fmt::format(
      "this call does not fit UB: its tensors need {} B and the temp buffer {} B, and UB holds {} "
      "B; the operator must work in tiles",
      with_commas(tensor_bytes), with_commas(temp_bytes), with_commas(device.ub_bytes)));
}

void Baseline::add_rival(Baseline rival) {
  const auto is_it = [&](const Baseline& known) {
    return known.candidate && known.candidate->knobs == rival.candidate->knobs &&
           known.candidate->stack_bytes == rival.candidate->stack_bytes &&
           known.candidate->ub_bytes == rival.candidate->ub_bytes;
  };
  if (rival.candidate && rival.sound && !is_it(*this) && std::ranges::none_of(rivals, is_it))
    rivals.push_back(std::move(rival));
}

void adopt(Baseline& baseline, Candidate candidate, const std::vector<UbRegion>& regions,
           const Device& device) {
  constexpr std::int64_t kMostSteps = std::int64_t{1} << 23;
  if (candidate.ub_bytes > device.usable_ub_bytes()) {
    baseline.warnings.push_back("stock cannot run: " +
                                ub_arithmetic(regions, device.usable_ub_bytes()));
  } else if (candidate.steps > kMostSteps / candidate.block_dim) {
    baseline.warnings.push_back(
        fmt::format("stock was not emulated: it takes about {} instructions a core",
                    with_commas(candidate.steps)));
  } else {
    baseline.candidate = std::move(candidate);
  }
}

}  // namespace tiletune
