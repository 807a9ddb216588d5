#include "planner/op_planner.h"

#include <fmt/format.h>

#include <algorithm>

#include "planner/errors.h"

namespace tiletune {

Problem make_problem(const OpPlanner& planner, const ProblemText& text) {
  Problem problem{planner.name(),          parse_shapes(text.shape), parse_dtype(text.dtype), {},
                  parse_scope(text.scope), parse_l2_state(text.l2)};
  const std::vector<DType> dtypes = planner.dtypes();
  if (std::ranges::count(dtypes, problem.dtype) == 0) {
    std::vector<std::string> names;
    names.reserve(dtypes.size());
    for (const DType type : dtypes) names.emplace_back(name(type));
    throw InputError("dtype", fmt::format("{} does not take {}", problem.op, name(problem.dtype)),
                     fmt::format("Choose from: {}", fmt::join(names, ", ")));
  }

  const std::vector<Parameter> attributes = planner.attributes();
  const Fields given = parse_assignments(text.attrs, attributes, "attribute");
  for (const Parameter& attribute : attributes) {
    if (const Value* value = given.find(attribute.name)) {
      problem.attrs.set(attribute.name, *value);
    } else if (attribute.fallback) {
      problem.attrs.set(attribute.name, *attribute.fallback);
    } else {
      throw InputError(
          fmt::format("attribute '{}'", attribute.name), "it is missing",
          fmt::format("Give the {} with --attr {}=VALUE", attribute.meaning, attribute.name));
    }
  }
  planner.check(problem);
  return problem;
}

}  // namespace tiletune
