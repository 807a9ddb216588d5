#include "cli/model_flags.h"

#include "base/errors.h"
#include "base/text.h"

namespace tiletune::cli {

Flag ModelFlags::dimension_flag() {
  return {"--dim", "NAME=N",
          "A dimension that a model leaves open, such as batch=1; may be repeated", &dimensions_};
}

ModelOptions ModelFlags::options(const std::vector<std::string>& dtypes) const {
  ModelOptions made;
  for (const std::string& assignment : assignments_in(dimensions_)) {
    const std::size_t equals = assignment.rfind('=');
    if (equals == std::string::npos)
      throw InputError("--dim", fmt::format("'{}' names no dimension", assignment),
                       "Write NAME=N, as in batch=1");
    const std::string name(trim(assignment.substr(0, equals)));
    const std::string_view number = trim(std::string_view(assignment).substr(equals + 1));
    // A cache is empty on the first step.
    const std::int64_t extent =
        number == "0" ? 0 : parse_count(number, "--dim " + name, kMaxElements);
    if (made.dimensions.emplace(name, extent).first->second != extent)
      throw InputError("--dim", name + " is given twice", "Give it once");
  }
  if (dtypes.size() > 1) throw InputError("--dtype", "a model takes one", "Give it once");
  if (!dtypes.empty()) made.dtype = parse_dtype(dtypes[0]);
  return made;
}

}  // namespace tiletune::cli
