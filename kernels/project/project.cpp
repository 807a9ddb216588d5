#include "kernels/project/project.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/project/launch/arguments.h"
#include "kernels/project/layout/templates.h"
#include "kernels/user/source/tiling_keys.h"

namespace tiletune::project {
namespace {

// Repositories often keep the project beside its tests, as in Add/FrameworkLaunch/AddCustom.
std::filesystem::path project_in(const Setting& setting) {
  namespace fs = std::filesystem;
  constexpr int kMostLevels = 2;
  std::error_code unknown;
  if (looks_like_a_project(setting.folder)) return setting.folder;
  std::vector<std::string> found;
  for (fs::recursive_directory_iterator
           at(setting.folder, fs::directory_options::skip_permission_denied, unknown),
       end;
       at != end; at.increment(unknown)) {
    const std::string name = at->path().filename();
    const bool is_left_out = name.starts_with('.') || name == "build" || name == "build_out";
    const bool is_one = !is_left_out && fs::is_directory(at->path() / "op_host", unknown) &&
                        fs::is_directory(at->path() / "op_kernel", unknown);
    if (is_one) found.push_back(at->path());
    if (is_one || is_left_out || at.depth() + 1 == kMostLevels) at.disable_recursion_pending();
  }
  if (found.size() <= 1) return found.empty() ? setting.folder : fs::path(found[0]);
  std::ranges::sort(found);
  throw InputError(setting.folder.string(), fmt::format("it holds {} projects", found.size()),
                   "Name one, such as " + found[0]);
}

bool mentions_any(const Host& host, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(host.files(), [&](const std::filesystem::path& file) {
    const std::string text = read_file(file, kMostSourceBytes);
    return std::ranges::any_of(
        phrases, [&](std::string_view one) { return text.find(one) != std::string::npos; });
  });
}

// Where macros or #if decide what the entry is, the preprocessor is asked.
user::Entry entry_of(user::Kernel& kernel, const std::string& name, const std::string& defines) {
  const auto named_among = [&](std::vector<user::Entry> entries) {
    if (entries.size() > 1)
      std::erase_if(entries, [&](const user::Entry& entry) {
        return letters_of(entry.name) != letters_of(name);
      });
    return entries;
  };
  const auto has_directive = [](const user::Entry::Parameter& one) {
    return one.type.find('#') != std::string::npos;
  };
  const std::vector<user::Entry> written = named_among(kernel.sources->entries());
  if (written.size() == 1 && letters_of(written[0].name) == letters_of(name) &&
      std::ranges::none_of(written[0].parameters, has_directive))
    return written[0];
  std::vector<user::Entry> live = user::entries_in(kernel.live_tokens(defines));
  for (user::Entry& entry : live) {
    if (entry.name.starts_with(user::kRenamedEntry))
      entry.name.erase(0, user::kRenamedEntry.size());
    entry.file = written.empty() ? kernel.spec->kernel.filename().string() : written[0].file;
    entry.line = written.empty() ? 1 : written[0].line;
  }
  live = named_among(std::move(live));
  if (live.empty() && written.empty())
    throw InputError(kernel.spec->kernel.string(),
                     fmt::format("it has no entry {} for this chip", snake_case(name)),
                     "Name the __global__ function after the operator");
  return live.empty() ? written[0] : live[0];
}

const framework::Definition& chosen_op(const Host& host, const Setting& setting,
                                       const Layout& layout) {
  const std::vector<framework::Definition>& ops = host.description().ops;
  if (ops.empty())
    throw InputError(setting.folder.string(), "its host code has no OpDef with OP_ADD",
                     "For a kernel that is launched directly, write a spec with `tiletune init`");
  std::vector<std::string> names;
  for (const framework::Definition& op : ops) {
    const std::string wanted = setting.op.empty() ? layout.folder.filename().string() : setting.op;
    if ((setting.op.empty() && ops.size() == 1) || letters_of(op.name) == letters_of(wanted))
      return op;
    names.push_back(op.name);
  }
  throw InputError("--op",
                   setting.op.empty() ? "the project has several"
                                      : fmt::format("the project has no {}", setting.op),
                   suggest(setting.op, names));
}

// With spaces between.
std::string socs_of(const Device& device) {
  const Features& chip = device.features();
  return std::string(trim(fmt::format("{} {}", chip.socs, chip.former_soc)));
}

bool is_for_registers(const framework::ChipConfig& config) {
  return std::ranges::any_of(kGenerations, [&](const Features& chip) {
    return chip.vector_registers != 0 && (config.soc == chip.socs || config.soc == chip.former_soc);
  });
}

void override_ports(const std::vector<framework::Port>& of_chip,
                    std::vector<framework::Port>& ports) {
  for (const framework::Port& port : of_chip) {
    const auto usual = std::ranges::find(ports, port.name, &framework::Port::name);
    (usual != ports.end() ? *usual : ports.emplace_back()) = port;
  }
}

std::vector<framework::Tensor> tensors_of(const std::vector<Operand>& operands) {
  std::vector<framework::Tensor> tensors;
  for (const Operand& one : operands)
    tensors.push_back({one.port, one.shape, one.type->number, one.format,
                       one.initial.empty() ? nullptr : one.initial.data()});
  return tensors;
}

}  // namespace

Project::Project(Setting setting, const std::vector<SharedDevice>& usual_devices)
    : setting_(std::move(setting)),
      layout_(project_in(setting_), setting_.device && device().features().vector_registers != 0),
      host_(layout_,
            layout_.has_registers
                ? with_template_folders(setting_.include_dirs, layout_.folder, Side::kHost)
                : setting_.include_dirs,
            setting_.cache, setting_.op),
      op_(chosen_op(host_, setting_, layout_)),
      host_may_read_values_(mentions_any(host_, {"GetData<", "GetAddr"})),
      warnings_(host_.notes()) {
  if (!op_.has_tiling)
    throw InputError(fmt::format("{}:{}", op_.place.file, op_.place.line),
                     fmt::format("no TilingFunc is registered for {}", op_.name),
                     "Attach one with SetTiling or IMPL_OP_OPTILING");
  const framework::ChipConfig chip = choose_chip(usual_devices);
  override_ports(chip.inputs, op_.inputs);
  override_ports(chip.outputs, op_.outputs);
  build_options_ = read_build_options(layout_.folder, op_.name, socs_of(device()));
  build_options_.defines += setting_.kernel_prelude;
  find_kernel(chip);
}

bool Project::launches_without_elements() const {
  return mentions_any(host_, {"LaunchWithZeroEleOutputTensors(true"});
}

bool Project::host_fills(std::string_view tiling_struct) const {
  return mentions_any(host_,
                      {fmt::format("<{}>", tiling_struct), fmt::format("::{}>", tiling_struct),
                       fmt::format("sizeof({})", tiling_struct)});
}

framework::ChipConfig Project::choose_chip(const std::vector<SharedDevice>& usual_devices) {
  const bool is_left_to_us = setting_.device == nullptr;
  const std::vector<SharedDevice> devices =
      setting_.device ? std::vector{setting_.device} : usual_devices;
  for (const SharedDevice& device : devices) {
    setting_.device = device;
    const std::string socs = socs_of(*device);
    for (const std::string_view soc : split(socs, " ")) {
      const auto chip = std::ranges::find(op_.chips, soc, &framework::ChipConfig::soc);
      if (chip != op_.chips.end()) return *chip;
    }
  }
  if (is_left_to_us && std::ranges::any_of(op_.chips, is_for_registers))
    throw NeedsRegisters(layout_.folder, "its OpDef is only for the Ascend 950");
  setting_.device = devices.at(0);
  if (device().is_gpu())
    throw InputError("--device", fmt::format("{} is no NPU", device().name),
                     "Choose one such as ascend910b1");
  warnings_.push_back(fmt::format(
      "the OpDef has no AddConfig for {}, so the vendor's build would leave that chip out",
      split(device().features().socs, " ")[0]));
  return {};
}

void Project::find_kernel(const framework::ChipConfig& chip) {
  auto spec = std::make_shared<user::Spec>();
  spec->path = layout_.folder;
  const std::string stem = snake_case(op_.name);
  // A kernel for the chips with registers is often named NAME_apt.cpp, beside the others' NAME.cpp.
  spec->kernel =
      layout_.kernel_file({chip.kernel_file, layout_.has_registers ? stem + "_apt" : stem, stem});
  std::vector<std::filesystem::path> folders = setting_.include_dirs;
  if (layout_.has_registers) {
    folders = with_template_folders(folders, layout_.folder, Side::kKernel);
    folders.push_back(layout_.folder / "op_kernel");
  }
  const Includes includes = follow_includes({spec->kernel}, layout_.folder, folders);
  if (const std::string name = missing_template(includes); layout_.has_registers && !name.empty())
    throw InputError(spec->kernel.string(), "it includes " + name, kTemplatesRemedy);
  spec->include_dirs = includes.folders;
  spec->auto_sync = setting_.auto_sync.value_or(build_options_.auto_sync);
  spec->is_project = true;
  spec->remedies = {
      .for_slowness = "; if it is no endless loop, give smaller shapes",
      .for_missing_header = "; name its folder with --include",
      .for_near_miss = "",
      .for_inputs = "with --input",
      .generated_code = "in the call of the entry, or in its tiling struct",
      // An op without outputs can only work in place.
      .for_written_input =
          op_.outputs.empty() ? "" : "; if that is meant, give the OpDef an output of its name"};
  kernel_ = std::make_shared<user::Kernel>(
      spec, std::make_unique<user::Sources>(spec->kernel, spec->include_dirs), device().generation,
      setting_.cache);
  const user::Entry entry =
      entry_of(*kernel_, chip.entry.empty() ? op_.name : chip.entry, build_options_.defines);
  spec->entry = entry.name;
  spec->arguments = entry_arguments(op_, entry);
  if (entry.is_template)
    spec->arguments_from_key = user::arguments_from_key(*kernel_->sources, entry.name);
}

fe::PlatFormInfos Project::platform() const {
  fe::PlatFormInfos platform;
  platform.features = &device().features();
  platform.vector_cores = u32(device().cores);
  platform.cube_cores = u32(device().cores / device().features().most_cores_per_block);
  platform.ub_bytes = device().usable_ub_bytes();
  platform.l2_bytes = device().memory.l2_bytes;
  return platform;
}

framework::Answer Project::ask(framework::Question question, const Call& call) const {
  return ask(question, call, platform());
}

framework::Answer Project::ask(framework::Question question, const Call& call,
                               const fe::PlatFormInfos& told) const {
  return host_.ask(question,
                   {op_.name, op_.inputs.size(), op_.outputs.size(), tensors_of(call.inputs),
                    tensors_of(call.outputs), call.request.attributes, told});
}

}  // namespace tiletune::project
