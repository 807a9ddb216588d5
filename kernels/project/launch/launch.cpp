#include "kernels/project/launch/launch.h"

#include <fmt/format.h>

#include "base/text.h"
#include "kernels/project/launch/tiling_struct.h"
#include "kernels/user/source/tiling_keys.h"
#include "planner/user/planner.h"

namespace tiletune::project {
namespace {

using emu::FaultCode;
using emu::Severity;

// What the vendor's build defines for the kernel, which it compiles for each combination of types.
std::string type_macros(const Call& call) {
  std::string text;
  for (const auto& [name, type] : call.port_types) {
    text += fmt::format(
        "#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} FORMAT_ND\n",
        upper_case(name), type->in_kernel, type->macro);
  }
  return text;
}

// The size that the host asks for includes the system's part.
std::int64_t users_workspace_bytes(const framework::Answer& answer, const Device& device) {
  const std::int64_t all = answer.workspace_bytes.empty() ? 0 : i64(answer.workspace_bytes[0]);
  const std::int64_t systems = device.features().system_workspace_bytes;
  return all >= systems ? all - systems : all;
}

}  // namespace

Candidate candidate_of(const Project& project, const Call& call, const framework::Answer& answer) {
  const user::Kernel& kernel = *project.kernel();
  const TilingType type(project, answer.tiling_key);
  user::Instance instance{type_macros(call) + type.declarations(), {}};
  if (!kernel.spec->arguments_from_key.empty() || user::needs_constant_key(*kernel.sources))
    instance.defines +=
        fmt::format("#undef TILING_KEY_VAR\n#define TILING_KEY_VAR {}ULL\n", answer.tiling_key);
  instance.tiling_bytes = answer.tiling_data;
  instance.numbers = type.fields_in(answer.tiling_data, instance.defines);
  instance.host_answer = answer;

  Candidate candidate;
  candidate.block_dim = answer.block_dim;
  candidate.tiling_key = answer.tiling_key;
  candidate.workspace_bytes = users_workspace_bytes(answer, project.device());
  candidate.tiling = std::move(instance);
  return candidate;
}

const framework::Answer& answer_of(const Candidate& candidate) {
  return std::any_cast<const framework::Answer&>(user::instance_of(candidate).host_answer);
}

std::vector<emu::Fault> faults_in(const framework::Answer& answer, const Project& project) {
  constexpr std::int64_t kMostBlocks = 65535;
  std::vector<emu::Fault> faults;
  for (const framework::Remark& remark : answer.remarks) {
    if (remark.kind == framework::Remark::Kind::kValueCut)
      faults.push_back(
          fault_at(remark.place, FaultCode::kTruncated, Severity::kWarning, remark.text));
  }
  if (answer.block_dim < 1 || answer.block_dim > kMostBlocks) {
    faults.push_back(fault_at(
        answer.block_dim_place, FaultCode::kTiling, Severity::kError,
        answer.block_dim_place.line == 0
            ? "the TilingFunc never calls SetBlockDim"
            : fmt::format("{} blocks are not from 1 to {}", answer.block_dim, kMostBlocks)));
  }
  if (answer.tiling_data.empty() && project.kernel()->sources->mention("GET_TILING_DATA")) {
    faults.push_back(
        fault_at({}, FaultCode::kTiling, Severity::kError,
                 "the TilingFunc leaves no tiling data; call SaveToBuffer and SetDataSize"));
  }
  return faults;
}

}  // namespace tiletune::project
