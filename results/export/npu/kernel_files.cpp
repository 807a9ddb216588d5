// What op_kernel/ holds.
#include <fmt/format.h>

#include "base/text.h"
#include "results/export/npu/parts.h"

namespace tiletune {
namespace {

// Only a chip with the hardware's SyncAll has these types, and only the mixed one can wait.
std::string kernel_types(const ExportedOp& op) {
  if (!op.device().features().hardware_sync_all) return "";
  std::string text = "  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);\n";
  for (const KernelSources::Key& key : op.sources.kernel.keys) {
    if (key.may_sync_cores)
      text += fmt::format("  KERNEL_TASK_TYPE({}, KERNEL_TYPE_MIX_AIV_1_0);  // for SyncAll\n",
                          key.number);
  }
  return text;
}

// The vendor's build finds the keys by their digits, and makes a binary for each.
std::string dispatch(const KernelSources::Kernel& kernel) {
  if (kernel.keys.empty()) return "  " + kernel.run;
  std::vector<std::string> branches;
  for (const KernelSources::Key& key : kernel.keys) {
    branches.push_back(fmt::format("if (TILING_KEY_IS({})) {{\n    {}\n  }}", key.number,
                                   fmt::format(fmt::runtime(kernel.run), "op::" + key.name)));
  }
  return fmt::format("  {}", fmt::join(branches, " else "));
}

// An output that has an input's name is that input, so the kernel uses only one of the two.
std::vector<std::string> output_parameters(const OperatorInterface& interface) {
  std::vector<std::string> names = interface.outputs;
  for (std::string& name : names) {
    if (std::ranges::count(interface.input_names(), name) != 0) name += "_again";
  }
  return names;
}

}  // namespace

std::vector<FileText> kernel_files(const ExportedOp& op, std::set<std::string>& seen) {
  const KernelSources::Kernel& kernel = op.sources.kernel;
  const OperatorInterface& interface = op.sources.interface;
  std::vector<FileText> files;
  const auto add = [&](std::string_view path, std::string_view text) {
    files.push_back({fmt::format("op_kernel/{}", path), std::string(text)});
  };
  visit_source(kernel.header, seen, add);
  for (const std::string_view line : split(kernel.definitions, "\n")) {
    if (line.starts_with("#include \"")) visit_source(split(line, "\"")[1], seen, add);
  }
  files.push_back(
      {fmt::format("op_kernel/{}.cpp", op.entry()),
       filled_template(
           "npu/entry.cpp",
           {{"HEADER", kernel.header},
            {"DEFINITIONS", kernel.definitions},
            {"ENTRY", op.entry()},
            {"INPUTS", fmt::to_string(fmt::join(interface.input_names(), ", GM_ADDR "))},
            {"OUTPUTS", fmt::to_string(fmt::join(output_parameters(interface), ", GM_ADDR "))},
            {"FAMILY", kernel.family},
            {"TYPES", kernel_types(op)},
            {"SETUP", indented(kernel.setup, 2)},
            {"DISPATCH", dispatch(kernel)}})});
  return files;
}

}  // namespace tiletune
