#include "cli/kernel_flags.h"

#include "base/errors.h"
#include "results/store/cache.h"

namespace tiletune::cli {

std::unique_ptr<UserKernel> KernelFlags::read(const ProblemFlags& problem, bool keeps_builds,
                                              const std::vector<std::string>& inputs) const {
  const ProblemText& text = problem.text;
  if (!text.op.empty() || !text.shape.empty() || !text.dtype.empty() ||
      !problem.attributes.assignments().empty() || parse_scope(text.scope) != Scope::kOperator)
    throw InputError("--kernel", "the spec says what the problem is",
                     "Leave out the op, --shape, --dtype, --attr and --scope");
  if (problem.devices.size() > 1)
    throw InputError("--device", "one kernel takes one device", "Give it once");
  KernelSetting setting{
      load_device(problem.devices.empty() ? device_of_spec(*spec) : problem.devices[0]),
      parse_l2_state(text.l2), keeps_builds ? Cache::usual_folder() : std::nullopt};
  for (const std::string& input : inputs) {
    const std::size_t equals = input.find('=');
    if (equals == std::string::npos ||
        !setting.input_files.emplace(input.substr(0, equals), input.substr(equals + 1)).second)
      throw InputError("--input",
                       fmt::format("'{}' names no input, or one for the second time", input),
                       "Write NAME=FILE.npy");
  }
  return read_kernel(*spec, setting);
}

}  // namespace tiletune::cli
