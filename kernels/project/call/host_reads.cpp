#include "kernels/project/call/host_reads.h"

#include <fmt/format.h>

#include <utility>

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

std::vector<std::string> notes_on_host_reads(const Project& project, const Call& call) {
  std::vector<std::string> notes;
  std::optional<std::string> usual;
  std::optional<Call> other;
  const auto is_read = [&](std::size_t i) {
    if (!project.host_may_read_values()) return false;
    if (!usual) usual = gist_of_tiling(project, other.emplace(call));
    std::vector<std::byte> withheld = std::exchange(other->inputs[i].initial, {});
    const bool differs = gist_of_tiling(project, *other) != *usual;
    other->inputs[i].initial = std::move(withheld);
    return differs;
  };
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const Operand& input = call.inputs[i];
    if (!input.is_guessed || (!project.op().inputs[input.port].host_reads_values && !is_read(i)))
      continue;
    notes.push_back(fmt::format(
        "the host code reads the values of {}, which are made up; give real ones with --input",
        input.name));
  }
  return notes;
}

}  // namespace tiletune::project
