// The three forms for an NPU: the table alone, the sources for a project of one's own, and whole
// projects.
#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/judge/element_codec.h"
#include "readers/device_file.h"
#include "results/export/npu/parts.h"

namespace tiletune {
namespace {

// An op that needs several operators gives them names such as cast_f32_bf16 and formula_f16_v2.
void name_apart(std::vector<ExportedOp>& variants) {
  if (variants.size() == 1) return;
  std::map<std::string, int> uses;
  for (ExportedOp& op : variants) {
    if (!op.sources.variant.empty()) op.info.name += '_' + op.sources.variant;
    if (const int use = ++uses[op.info.name]; use > 1) op.info.name += fmt::format("_v{}", use);
  }
}

std::vector<ExportedOp> with_ascendc_kernels(const std::vector<Winner>& winners) {
  std::map<std::string, std::vector<ExportedOp>> by_name;
  for (const Winner& winner : winners) {
    if (winner.deployment.constants)
      throw InputError("--as", "the report holds a kernel of yours, which needs only its numbers",
                       "Export it alone, as header, json or yaml");
    if (!winner.deployment.ascendc) continue;
    if (!by_name.empty() &&
        by_name.begin()->second[0].device().name != winner.subject->device.name) {
      throw InputError("device", "the reports are for several NPUs, and an export is for one",
                       "Export each on its own");
    }
    std::vector<ExportedOp>& variants = by_name[winner.subject->problem.op];
    ExportedOp own(winner);
    const auto known = std::ranges::find_if(
        variants, [&](const ExportedOp& op) { return op.has_sources_of(own); });
    if (known == variants.end()) {
      variants.push_back(std::move(own));
    } else {
      known->winners.push_back(&winner);
    }
  }
  if (by_name.empty())
    throw InputError("--as", "the report has no tiling for an NPU",
                     winners.empty() ? "Tune again" : "For GPU ops use --as opencl");
  std::vector<ExportedOp> ops;
  for (auto& [name, variants] : by_name) {
    name_apart(variants);
    std::ranges::move(variants, std::back_inserter(ops));
  }
  return ops;
}

void append(std::vector<FileText>& files, std::vector<FileText> more) {
  std::ranges::move(more, std::back_inserter(files));
}

// Those that were tuned with. A spec's own test data would name a few rows over and over.
void list_indices(const Winner& tuned, std::size_t input, Json& argument) {
  constexpr std::int64_t kMostListed = 8192;
  const Deployment::AscendC& kernel = *tuned.deployment.ascendc;
  const TensorSpec& tensor = kernel.arguments[input];
  if (element_count(tensor.shape) > kMostListed) return;
  std::vector<float> indices(element_count(tensor.shape));
  kernel.kernels->generator(tuned.subject->problem, DataKind::kPlain)(input, 0, indices);
  for (const float index : indices)
    argument["values"].push_back(static_cast<std::int64_t>(arrived(tensor.dtype, index)));
}

// So that `run --kernel` can take the exported source, and any change to it.
std::string spec_text(const ExportedOp& op, const Winner& tuned) {
  constexpr std::array kRoles{"input", "output", "workspace"};
  const Deployment::AscendC& kernel = *tuned.deployment.ascendc;
  const Device& device = tuned.subject->device;
  const Candidate& candidate = tuned.candidate;
  Json arguments = Json::array();
  for (const TensorSpec& tensor : kernel.arguments) {
    if (tensor.updates) {
      arguments[*tensor.updates]["role"] = "inout";
      arguments.push_back(
          {{"name", tensor.name + "_again"}, {"role", "alias"}, {"of", tensor.name}});
      continue;
    }
    const std::string& argument = tensor.list.empty() ? tensor.name : tensor.list;
    if (arguments.empty() || arguments.back()["name"] != argument) {
      arguments.push_back(Json{{"name", argument},
                               {"role", kRoles[static_cast<int>(tensor.role)]},
                               {"dtype", name(tensor.dtype)}});
    }
    if (tensor.list.empty()) {
      arguments.back()["shape"] = tensor.shape;
      if (tensor.use == TensorSpec::Use::kIndices)
        list_indices(tuned, arguments.size() - 1, arguments.back());
    } else {
      arguments.back()["list"].push_back(Json{{"shape", tensor.shape}});
    }
  }
  arguments.push_back(
      {{"name", "workspace"}, {"role", "workspace"}, {"bytes", candidate.workspace_bytes}});
  if (kernel.needs_zeroed_workspace) arguments.back()["zeroed"] = true;
  arguments.push_back({{"name", "tiling"}, {"role", "tiling"}});
  Json tiling = Json::object();

  for (const auto& [member, literal] : kernel.tiling.literals)
    tiling[member.substr(2)] =
        canonical(literal.ends_with('F') ? literal.substr(0, literal.size() - 1) : literal);
  Json spec{{"kernel", fmt::format("../op_kernel/{}.cpp", op.entry())},
            {"entry", op.entry()},
            {"arguments", arguments},
            {"block_dim", candidate.block_dim},
            {"tiling_key", candidate.tiling_key},
            {"stack_bytes", candidate.stack_bytes},
            {"tiling", tiling}};
  if (std::ranges::count(builtin_device_names(), device.name) != 0) spec["device"] = device.name;
  return as_yaml_text(spec);
}

// Of the README: each problem once, with the tiling that the TilingFunc gives it.
std::string deployed_problems(const ExportedOp& op) {
  std::set<const Json*> listed;
  std::string text;
  for (const Winner* tuned : op.winners) {
    if (!listed.insert(tuned->result).second) continue;
    const auto deployed = std::ranges::find_if(op.winners, [&](const Winner* one) {
      return one->result == tuned->result && !one->deployment.ascendc->needs_zeroed_workspace;
    });
    text += fmt::format(
        "    {}\n        {}{}\n", trim(title_of(*tuned->result)),
        deployed == op.winners.end() ? "the fallback" : to_string((*deployed)->candidate.knobs),
        tuned->deployment.ascendc->needs_zeroed_workspace
            ? ", since the winner needs a zeroed workspace"
            : "");
  }
  return text;
}

// Of the READMEs, as a paragraph or nothing.
std::string toolkit_note(const Device& device) {
  const Features& chip = device.features();
  if (chip.vector_registers == 0) return "";
  return fmt::format(
      "The kernel needs a toolkit that calls the chip `{}`, and has `AscendC::Reg` and "
      "`asc_vf_call`.\n"
      "One that still calls it `{}` is too old.\n\n",
      chip.socs, chip.former_soc);
}

std::vector<FileText> project_of(const Json& report, ExportedOp op) {
  std::erase_if(op.winners, [](const Winner* one) {
    return one->as_drop_in || one->subject->problem.scope == Scope::kCall;
  });
  if (op.winners.empty()) {
    throw InputError("--as project", op.info.name + " was tuned only as one call on tensors in UB",
                     "Tune it with --scope operator, or export it as header");
  }
  const Device& device = op.device();
  const std::vector<std::string_view> socs = split(device.features().socs, " ");
  const std::map<std::string, std::string> values{
      {"NAME", op.info.name},
      {"ENTRY", op.entry()},
      {"TYPE", op.type()},
      {"SUMMARY", op.info.summary},
      {"DEVICE", c_string(device.name)},
      {"SOC", std::string(device.name.starts_with("ascend910c") ? socs.back() : socs.front())},
      {"SOCS", device.features().socs},
      {"TOOLKIT", toolkit_note(device)},
      {"PROBLEMS", deployed_problems(op)},
      {"SCHEMA", pytorch_schema(op)}};
  std::vector<FileText> files{
      {"README.md", filled_template("npu/project.md", values)},
      {"CMakeLists.txt", filled_template("npu/project.cmake", values)},
      {"op_host/CMakeLists.txt", filled_template("npu/host.cmake", values)},
      {fmt::format("op_host/{}.cpp", op.entry()),
       "// The operator's host side: its TilingFunc, its outputs and its definition.\n" +
           tiling_function(op) + op_definition(op)}};
  append(files, host_headers(report, {&op, 1}));
  files.push_back({"op_kernel/CMakeLists.txt", filled_template("npu/kernel.cmake", values)});
  std::set<std::string> seen;
  append(files, kernel_files(op, seen));
  append(files, pytorch_files(op));
  for (FileText& file : files) file.path = op.info.name / file.path;
  return files;
}

}  // namespace

std::vector<FileText> export_header(const Json& report, const std::vector<Winner>& winners) {
  if (winners.size() == 1 && winners[0].deployment.constants)
    return {{"tiletune_tuned.h", constants_header(winners[0])}};
  std::set<std::string> seen;
  return {{"tiletune_tuned.h", tuned_header(report, with_ascendc_kernels(winners), seen)}};
}

std::vector<FileText> export_ascendc(const Json& report, const std::vector<Winner>& winners) {
  const std::vector<ExportedOp> ops = with_ascendc_kernels(winners);
  std::vector<FileText> files = host_headers(report, ops);
  std::set<std::string> seen;
  std::string problems;
  for (const ExportedOp& op : ops) {
    append(files, kernel_files(op, seen));
    files.push_back(
        {fmt::format("op_host/{}_tiling.cpp", op.entry()),
         "// The TilingFunc. Attach it to your OpDef with "
         "AICore().SetTiling(optiling::TilingFunc). That must\n"
         "// declare the tensors and attributes in the order of tiletune_operators.h.\n" +
             tiling_function(op)});
    for (int number = 0; const Winner* tuned : op.winners) {
      if (tuned->as_drop_in) continue;
      const std::string spec = fmt::format("specs/{}_{}.yaml", op.info.name, ++number);
      problems += fmt::format("    {}  {}\n", spec, c_string(title_of(*tuned->result)));
      files.push_back({spec, spec_text(op, *tuned)});
    }
  }
  files.push_back(
      {"README.md", filled_template("npu/ascendc.md", {{"DEVICE", c_string(ops[0].device().name)},
                                                       {"TOOLKIT", toolkit_note(ops[0].device())},
                                                       {"PROBLEMS", problems}})});
  return files;
}

std::vector<FileText> export_projects(const Json& report, const std::vector<Winner>& winners) {
  std::vector<FileText> files;
  for (const ExportedOp& op : with_ascendc_kernels(winners)) append(files, project_of(report, op));
  return files;
}

}  // namespace tiletune
