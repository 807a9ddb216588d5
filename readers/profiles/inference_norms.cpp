#include "readers/profiles/inference_norms.h"

#include "base/text.h"

namespace tiletune {

bool is_gradient(std::string_view type) {
  const std::string name = canonical(type);
  return std::ranges::any_of(std::array{"grad", "backprop", "backward"},
                             [&](const char* word) { return name.find(word) != name.npos; });
}

std::optional<WorkloadRow> problem_without_statistics(Task task) {
  static const std::vector<std::pair<std::string, ProfilerType>> kNorms{
      {"rmsnorm", {"RmsNorm", "tw", {"eps=1e-6"}}},
      {"layernorm", {"LayerNormV3", "tww", {"eps=1e-5"}}},
      {"layernorm", {"LayerNormV3WithImplMode", "tww", {"eps=1e-5"}}},
      {"layernorm", {"LayerNormV4", "tiww", {"eps=1e-5"}}}};
  const auto norm = std::ranges::find(kNorms, canonical(task.type),
                                      [](const auto& one) { return canonical(one.second.name); });
  if (norm == kNorms.end() || task.outputs.size() < 2) return std::nullopt;
  for (std::size_t i = 1; i < task.outputs.size(); ++i) task.outputs[i].type = "DT_UNDEFINED";
  try {
    WorkloadRow row = problem_of(task, find_op(norm->first), norm->second);
    row.assumed.emplace_back("rstd is not read");
    return row;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace tiletune
