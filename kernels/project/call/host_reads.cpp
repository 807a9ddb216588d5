#include "kernels/project/call/host_reads.h"

#include <fmt/format.h>

namespace tiletune::project {
namespace {

std::string gist_of_tiling(const Project& project, const Call& call) {
  try {
    const framework::Answer answer = project.ask(framework::Question::kTile, call);
    return fmt::format("{} {} {}", answer.block_dim, answer.tiling_key, answer.tiling_data);
  } catch (const HostFailed& failure) {
    return failure.what();
  }
}

}  // namespace

bool host_reads(const Project& project, const Call& call, std::size_t input) {
  if (project.op().inputs[call.inputs[input].port].host_reads_values) return true;
  if (!project.host_may_read_values() || call.inputs[input].initial.empty()) return false;
  Call withheld = call;
  withheld.inputs[input].initial.clear();
  return gist_of_tiling(project, withheld) != gist_of_tiling(project, call);
}

std::vector<std::string> notes_on_host_reads(const Project& project, const Call& call) {
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const Operand& input = call.inputs[i];
    if (!input.is_guessed || !host_reads(project, call, i)) continue;
    notes.push_back(fmt::format(
        "the host code reads the values of {}, which are made up; give real ones with --input",
        input.name));
  }
  return notes;
}

}  // namespace tiletune::project
