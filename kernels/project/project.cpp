#include "kernels/project/project.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/project/launch/arguments.h"
#include "kernels/project/layout/includes.h"
#include "kernels/user/source/tiling_keys.h"

namespace tiletune::project {
namespace {

const framework::Definition& chosen_op(const Host& host, const Setting& setting) {
  const std::vector<framework::Definition>& ops = host.description().ops;
  if (ops.empty())
    throw InputError(setting.folder.string(), "its host code has no OpDef with OP_ADD",
                     "For a kernel that is launched directly, write a spec with `tiletune init`");
  std::vector<std::string> names;
  for (const framework::Definition& op : ops) {
    if (setting.op.empty() ? ops.size() == 1 : letters_of(op.name) == letters_of(setting.op))
      return op;
    names.push_back(op.name);
  }
  throw InputError("--op",
                   setting.op.empty() ? "the project has several"
                                      : fmt::format("the project has no {}", setting.op),
                   suggest(setting.op, names));
}

void override_ports(const std::vector<framework::Port>& of_chip,
                    std::vector<framework::Port>& ports) {
  for (const framework::Port& port : of_chip) {
    const auto usual = std::ranges::find(ports, port.name, &framework::Port::name);
    if (usual != ports.end()) *usual = port;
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
      layout_(setting_.folder),
      host_(layout_, setting_.include_dirs, setting_.cache, setting_.op),
      op_(chosen_op(host_, setting_)),
      warnings_(host_.notes()) {
  if (!op_.has_tiling)
    throw InputError(fmt::format("{}:{}", op_.place.file, op_.place.line),
                     fmt::format("no TilingFunc is registered for {}", op_.name),
                     "Attach one with SetTiling or IMPL_OP_OPTILING");
  const framework::ChipConfig chip = choose_chip(usual_devices);
  override_ports(chip.inputs, op_.inputs);
  override_ports(chip.outputs, op_.outputs);
  find_kernel(chip);
}

framework::ChipConfig Project::choose_chip(const std::vector<SharedDevice>& usual_devices) {
  const std::vector<SharedDevice> devices =
      setting_.device ? std::vector{setting_.device} : usual_devices;
  for (const SharedDevice& device : devices) {
    setting_.device = device;
    for (const std::string_view soc : split(device->features().socs, " ")) {
      const auto chip = std::ranges::find(op_.chips, soc, &framework::ChipConfig::soc);
      if (chip != op_.chips.end()) return *chip;
    }
  }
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
  spec->kernel = layout_.kernel_file({chip.kernel_file, snake_case(op_.name)});
  spec->include_dirs =
      follow_includes({spec->kernel}, layout_.folder, setting_.include_dirs).folders;
  auto sources = std::make_unique<user::Sources>(spec->kernel, spec->include_dirs);
  const std::vector<user::Entry> entries = sources->entries();
  const auto named =
      std::ranges::find(entries, letters_of(chip.entry.empty() ? op_.name : chip.entry),
                        [](const user::Entry& entry) { return letters_of(entry.name); });
  if (named == entries.end() && entries.size() != 1)
    throw InputError(spec->kernel.string(), fmt::format("it has no entry {}", snake_case(op_.name)),
                     "Name the __global__ function after the operator");
  const user::Entry& entry = named != entries.end() ? *named : entries[0];
  spec->entry = entry.name;
  spec->arguments_from_key = user::arguments_from_key(*sources, entry.name);
  spec->arguments = entry_arguments(op_, entry);
  spec->auto_sync = setting_.auto_sync.value_or(true);
  spec->remedies = {.for_slowness = "",
                    .for_unwritten_output = ", or give --zeroed if the caller clears it",
                    .for_written_input = ""};
  kernel_ =
      std::make_shared<user::Kernel>(spec, std::move(sources), device().generation, setting_.cache);
}

framework::Answer Project::ask(framework::Question question, const Call& call) const {
  fe::PlatFormInfos platform;
  platform.features = &device().features();
  platform.vector_cores = u32(device().cores);
  platform.cube_cores = u32(device().cores / device().features().most_cores_per_block);
  platform.ub_bytes = device().usable_ub_bytes();
  platform.l2_bytes = device().memory.l2_bytes;
  return host_.ask(question,
                   {op_.name, op_.inputs.size(), op_.outputs.size(), tensors_of(call.inputs),
                    tensors_of(call.outputs), call.request.attributes, platform});
}

}  // namespace tiletune::project
