#include "readers/profiles/work_kind.h"

#include <algorithm>

#include "readers/profiles/task_problem.h"
#include "readers/workloads/csv_table.h"

namespace tiletune {
namespace {

bool has_word(const std::string& type, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return type.find(word) != std::string::npos; });
}

// Of the calls on the vector cores, over those on AI_CORE that are known to need no cube.
std::int64_t lead_of_vector_cores(const std::vector<DistinctRow>& rows) {
  std::int64_t lead = 0;
  for (const DistinctRow& row : rows) {
    if (row.unit == CoreUnit::kVectorCore) lead += row.launches.calls;
    if (row.unit == CoreUnit::kAiCore && is_claimed(row.type)) lead -= row.launches.calls;
  }
  return lead;
}

// Where the cores differ, AI_CORE means the cube.
WorkKind work_kind(const DistinctRow& row, bool cores_differ) {
  using enum WorkKind;
  const bool has_type = !row.type.empty() && row.type != "N/A";
  const std::string type = column_key(has_type ? row.type : row.name);
  if (has_word(type, {"attention"})) return kAttention;
  if (has_word(type, {"matmul", "gemm", "conv2d", "conv3d", "dbndw"})) return kCube;
  if (row.unit == CoreUnit::kCommunication || type.starts_with("hcom") ||
      has_word(type, {"hccl", "allreduce", "allgather", "reducescatter", "alltoall", "all2all",
                      "moedistribute"}))
    return kCommunication;
  if (row.unit == CoreUnit::kAiCpu) return kAiCpu;
  if (row.unit == CoreUnit::kMixedCube) return kCube;
  if (row.unit == CoreUnit::kOther || (row.unit == CoreUnit::kUnstated && !has_type)) return kOther;
  if (row.unit == CoreUnit::kVectorCore || is_claimed(row.type)) return kVector;
  if (row.unit == CoreUnit::kAiCore && cores_differ) return kCube;
  const bool sounds_so =
      has_word(type, {"convolution", "dynamicrnn", "dynamicgru", "fullyconnect"});
  return row.uses_cube.value_or(sounds_so) ? kCube : kVector;
}

}  // namespace

std::vector<WorkKind> work_kinds(const std::vector<DistinctRow>& rows) {
  const bool cores_differ = lead_of_vector_cores(rows) > 0;
  std::vector<WorkKind> kinds(rows.size());
  std::ranges::transform(rows, kinds.begin(),
                         [=](const DistinctRow& row) { return work_kind(row, cores_differ); });
  return kinds;
}

bool lists_vector_ops_as_ai_core(const std::vector<DistinctRow>& rows) {
  return lead_of_vector_cores(rows) < 0;
}

}  // namespace tiletune
