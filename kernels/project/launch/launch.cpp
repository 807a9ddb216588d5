#include "kernels/project/launch/launch.h"

#include <fmt/format.h>

#include "base/text.h"
#include "kernels/project/faults/keys.h"
#include "kernels/project/launch/tiling_struct.h"
#include "planner/user/planner.h"

namespace tiletune::project {
namespace {

using emu::FaultCode;
using emu::Severity;

struct HostAnswer {
  framework::Answer answer;
  std::vector<emu::Fault> misfits;
  user::Layout layout;
};

// What the vendor's build defines for the kernel, which it compiles for each combination of types.
std::string type_macros(const framework::Definition& op, const Call& call) {
  std::string text;
  std::set<std::string> named;
  const auto define = [&](const std::vector<framework::Port>& ports,
                          const std::vector<Operand>& operands) {
    for (std::size_t i = 0; i < ports.size(); ++i) {
      std::string name = upper_case(ports[i].name);
      if (!user::is_identifier(name)) continue;
      if (!named.insert(name).second) name += "_REF";
      const GraphType* type = call.port_types.at(ports[i].name);
      const auto present = std::ranges::find(operands, i, &Operand::port);
      text +=
          fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} {3}\n",
                      name, type->in_kernel, type->macro,
                      present != operands.end() ? std::to_string(present->format) : "FORMAT_ND");
    }
  };
  define(op.inputs, call.inputs);
  define(op.outputs, call.outputs);
  return text;
}

// The vendor's caller of the entry always skips the system's part, whether or not the TilingFunc
// has asked for it.
std::int64_t users_workspace_bytes(const Device& device, HostAnswer& host) {
  constexpr std::uint64_t kLargestMemoryBytes = std::uint64_t{128} << 30;
  const std::vector<std::uint64_t>& sizes = host.answer.workspace_bytes;
  const std::uint64_t all = sizes.empty() ? 0 : sizes[0];
  if (all <= kLargestMemoryBytes)
    return std::max(i64(all) - device.features().system_workspace_bytes, i64(0));
  host.misfits.push_back(fault_at(
      {}, FaultCode::kTiling, Severity::kError,
      fmt::format("the TilingFunc asks for a workspace of {} bytes, which no device has", all)));
  return 0;
}

const HostAnswer& host_answer_of(const Candidate& candidate) {
  return std::any_cast<const HostAnswer&>(user::instance_of(candidate).host_answer);
}

}  // namespace

Candidate candidate_of(const Project& project, const Call& call, const framework::Answer& answer) {
  const user::Kernel& kernel = *project.kernel();
  std::string macros = project.build_options().defines + type_macros(project.op(), call);
  if (kernel.is_built_for_each_key())
    macros +=
        fmt::format("#undef TILING_KEY_VAR\n#define TILING_KEY_VAR {}ULL\n", answer.tiling_key);
  const TilingType type(project, answer.tiling_key, macros);
  user::Instance instance{macros + type.declarations(), {}};
  instance.tiling_bytes = answer.tiling_data;
  instance.numbers = type.fields_in(answer.tiling_data, instance.defines);
  HostAnswer host{answer, {}, type.layout(instance.defines)};
  if (const auto why = type.misfit(std::ssize(answer.tiling_data), instance.defines))
    host.misfits.push_back(fault_at({}, FaultCode::kTiling, Severity::kError, *why));

  Candidate candidate;
  candidate.block_dim = answer.block_dim;
  candidate.tiling_key = answer.tiling_key;
  candidate.workspace_bytes = users_workspace_bytes(project.device(), host);
  instance.host_answer = std::move(host);
  candidate.tiling = std::move(instance);
  return candidate;
}

const framework::Answer& answer_of(const Candidate& candidate) {
  return host_answer_of(candidate).answer;
}

const user::Layout& layout_of(const Candidate& candidate) {
  return host_answer_of(candidate).layout;
}

const std::vector<emu::Fault>& misfits_of(const Candidate& candidate) {
  return host_answer_of(candidate).misfits;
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
  if (const auto fault = unknown_key(answer, project)) faults.push_back(*fault);
  if (answer.tiling_data.empty() && project.kernel()->sources->mention("GET_TILING_DATA")) {
    faults.push_back(
        fault_at({}, FaultCode::kTiling, Severity::kError,
                 "the TilingFunc leaves no tiling data; call SaveToBuffer and SetDataSize"));
  }
  return faults;
}

}  // namespace tiletune::project
