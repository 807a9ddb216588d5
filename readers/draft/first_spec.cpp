#include "readers/draft/first_spec.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "readers/device_file.h"
#include "readers/draft/kernel/kernel_draft.h"
#include "readers/draft/kernel/surroundings.h"
#include "readers/draft/project/project_draft.h"

namespace tiletune::draft {
namespace {

namespace fs = std::filesystem;

bool describes_a_call(const Wish& wish) {
  const project::CallText& call = wish.call;
  return !call.shapes.empty() || !call.dtypes.empty() || !call.attrs.empty() ||
         !call.inputs.empty() || !call.expected.empty() || !call.zeroed.empty() ||
         !call.paddings.empty() || !wish.setting.op.empty();
}

std::size_t operators_in(const fs::path& project) {
  std::size_t count = 0;
  for (const SourceText& file : sources_in(project / "op_host", Reach::kBelow)) {
    const user::Tokens tokens(file.text);
    for (std::size_t i = 0; i < tokens.size(); ++i)
      count += tokens.spell(i, {"OP_ADD", "("}) ? 1 : 0;
  }
  return count;
}

// The folder around the op_kernel in which a file lies.
std::optional<fs::path> project_around(const fs::path& kernel) {
  for (fs::path at = resolved(kernel); at.has_relative_path(); at = at.parent_path()) {
    if (at.filename() == "op_kernel") return at.parent_path();
  }
  return std::nullopt;
}

std::vector<std::string> kernels_in(const fs::path& folder,
                                    const std::optional<std::string>& entry) {
  std::vector<std::string> kernels;
  const bool has_own_folder = fs::is_directory(folder / "op_kernel");
  for (const SourceText& file :
       sources_in(has_own_folder ? folder / "op_kernel" : folder, Reach::kWithin)) {
    if (std::ranges::any_of(user::entries_in(user::Tokens(file.text)),
                            [&](const user::Entry& one) { return !entry || one.name == *entry; }))
      kernels.push_back(file.path);
  }
  return kernels;
}

user::Entry chosen_entry(const fs::path& kernel, const Wish& wish) {
  const std::vector<user::Entry> entries =
      user::Sources(kernel, wish.setting.include_dirs, std::nullopt).entries();
  if (entries.empty())
    throw InputError(kernel.string(), "it defines no __global__ function",
                     "Give the file that holds the kernel's entry");
  std::vector<std::string> names;
  for (const user::Entry& entry : entries) {
    if (!wish.entry || entry.name == *wish.entry) return entry;
    names.push_back(entry.name);
  }
  throw InputError("--entry", fmt::format("'{}' is not in {}", *wish.entry, kernel.string()),
                   suggest(*wish.entry, names));
}

void add_device(const Wish& wish, const Device& device, Draft& draft) {
  if (wish.device_file || device.name != "ascend910b1")
    draft.other_keys.push_back(
        {"device", wish.device_file ? resolved(*wish.device_file).string() : device.name});
}

Trials trials_on(const Device& device, const Wish& wish) {
  if (device.is_gpu())
    throw InputError("--device", fmt::format("{} is no NPU", device.name),
                     "Choose one such as ascend910b1");
  return {{.device = device, .cache = wish.setting.cache, .auto_sync = wish.setting.auto_sync},
          wish.spec_name};
}

Draft from_project(const std::shared_ptr<const project::Project>& project, const Wish& wish) {
  Draft draft = project_draft(project, wish.call, trials_on(project->device(), wish));
  add_device(wish, project->device(), draft);
  return draft;
}

Draft from_kernel(const fs::path& kernel, const user::Entry& entry, const Wish& wish) {
  if (describes_a_call(wish))
    throw InputError(kernel.string(), "no OpDef belongs to it, so no flag can describe its call",
                     "Leave out --shape, --dtype, --attr and the like, and edit the spec");
  const Device device = wish.setting.device ? *wish.setting.device : builtin_device("ascend910b1");
  Draft draft = kernel_draft(kernel, entry, wish.setting.include_dirs, trials_on(device, wish));
  if (wish.setting.auto_sync == false) draft.other_keys.push_back({"auto_sync", false});
  add_device(wish, device, draft);
  return draft;
}

// A kernel's file always gets a spec, unless the user has asked for one call of its project.
Draft from_file(const fs::path& kernel, const Wish& wish) {
  const user::Entry entry = chosen_entry(kernel, wish);
  const std::optional<fs::path> folder = project_around(kernel);
  const std::size_t operators = folder ? operators_in(*folder) : 0;
  if (operators == 0) return from_kernel(kernel, entry, wish);
  project::Setting setting = wish.setting;
  setting.folder = *folder;
  if (operators > 1 && setting.op.empty()) setting.op = entry.name;
  std::string obstacle;
  try {
    const auto project = project::open_project(std::move(setting));
    const user::Spec& own = *project->kernel()->spec;
    if (resolved(own.kernel) != resolved(kernel) || wish.entry.value_or(own.entry) != own.entry)
      throw InputError(
          project->op().name,
          fmt::format("it launches {} of {}", own.entry, own.kernel.filename().string()),
          "Name that kernel, or the project's folder");
    return from_project(project, wish);
  } catch (const InputError& error) {
    if (describes_a_call(wish)) throw;
    obstacle = error.what();
  } catch (const project::HostFailed& error) {
    if (describes_a_call(wish)) throw;
    obstacle = error.what();
  }
  Draft draft = from_kernel(kernel, entry, wish);
  if (obstacle.ends_with('.')) obstacle.pop_back();
  draft.doubts.insert(draft.doubts.begin(), "the project's host code was of no use: " + obstacle);
  return draft;
}

}  // namespace

Draft first_spec(const Wish& wish) {
  const fs::path& named = wish.setting.folder;
  if (std::error_code unknown; !fs::is_directory(named, unknown)) return from_file(named, wish);
  const fs::path folder = project_around(named).value_or(named);
  const auto kernels =
      operators_in(folder) == 0 ? kernels_in(folder, wish.entry) : std::vector<std::string>{};
  if (kernels.size() == 1) return from_file(kernels[0], wish);
  if (!kernels.empty())
    throw InputError(named.string(), "it holds several kernels, and no OpDef",
                     fmt::format("Name one of {}", fmt::join(kernels, ", ")));
  project::Setting setting = wish.setting;
  if (wish.entry && setting.op.empty()) setting.op = *wish.entry;
  return from_project(project::open_project(std::move(setting)), wish);
}

}  // namespace tiletune::draft
