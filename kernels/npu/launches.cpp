#include "kernels/npu/launches.h"

#include <algorithm>

namespace tiletune {
namespace {

struct Launch {
  std::shared_ptr<const Subject> subject;
  Candidate candidate;
  std::int64_t moved_bytes = 0;
  std::int64_t times = 1;
};
using Launches = std::vector<Launch>;

const Launches& launches_of(const Candidate& candidate) {
  return std::any_cast<const Launches&>(candidate.tiling);
}

const Candidate& main_one(const Launches& launches) {
  return std::ranges::max_element(launches, {}, &Launch::moved_bytes)->candidate;
}

void add_profile(const emu::CoreProfile& next, emu::CoreProfile& all) {
  all.cycles += next.cycles;
  for (const emu::Pipe pipe : emu::kPipes) all.busy_cycles[pipe] += next.busy_cycles[pipe];
  for (const auto cause : emu::kStallCauses) all.stall_cycles[cause] += next.stall_cycles[cause];
  for (const auto cause : emu::kFunctionCauses)
    all.function_cycles[cause] += next.function_cycles[cause];
  using Counts = emu::InstructionCounts;
  for (const auto count :
       {&Counts::vector, &Counts::transfers, &Counts::vector_barriers, &Counts::other_syncs,
        &Counts::scalar_reads, &Counts::scalar_writes, &Counts::cross_core})
    all.counts.*count += next.counts.*count;
}

void add_launch(const emu::RunResult& next, emu::RunResult& all) {
  all.time_us += next.time_us;
  all.launch_us += next.launch_us;
  add_profile(next.slowest, all.slowest);
  for (const emu::Pipe pipe : emu::kPipes)
    all.mean_busy_cycles[pipe] += next.mean_busy_cycles[pipe];
  all.instructions += next.instructions;
  using emu::Traffic;
  for (const auto bytes : {&Traffic::missed_bytes, &Traffic::allocated_bytes,
                           &Traffic::stored_bytes, &Traffic::bypassing_bytes})
    all.traffic.*bytes += next.traffic.*bytes;
  all.written_back_bytes += next.written_back_bytes;
  all.finished = all.finished && next.finished;
}

}  // namespace

Baseline one_by_one(std::string name, const Op& op, const std::vector<Problem>& problems,
                    const Device& device) {
  Baseline all{std::move(name), std::nullopt, true, {}, /*may_win=*/false};
  const auto shared = std::make_shared<const Device>(device);
  Launches launches;
  for (const Problem& problem : problems) {
    const auto alike = std::ranges::find_if(launches, [&](const Launch& one) {
      const Problem& known = one.subject->problem;
      return known.inputs == problem.inputs && known.attrs == problem.attrs;
    });
    if (alike != launches.end()) {
      ++alike->times;
      continue;
    }
    std::shared_ptr<const Subject> subject = op.subject(problem, shared);
    Baseline own = subject->baseline();
    if (!own.candidate) {
      all.warnings = std::move(own.warnings);
      return all;
    }
    Launch& launch = launches.emplace_back(Launch{std::move(subject), std::move(*own.candidate)});
    for (const TensorSpec& tensor : op.kernels->tensors(problem, launch.candidate))
      launch.moved_bytes += tensor.bytes();
  }
  Candidate candidate = main_one(launches);
  candidate.knobs.set("launches", std::ssize(problems));
  candidate.tiling = std::move(launches);
  all.candidate = std::move(candidate);
  return all;
}

bool has_launches(const Candidate& candidate) {
  return std::any_cast<Launches>(&candidate.tiling) != nullptr;
}

const Candidate& main_launch_of(const Candidate& candidate) {
  return has_launches(candidate) ? main_one(launches_of(candidate)) : candidate;
}

emu::RunResult time_launches(const Candidate& candidate, const Device& costs,
                             Subject::Cores cores) {
  emu::RunResult all;
  for (const Launch& launch : launches_of(candidate)) {
    const emu::RunResult own = launch.subject->time_with(launch.candidate, costs, cores).run;
    for (std::int64_t i = 0; i < launch.times; ++i) add_launch(own, all);
    all.faults.insert(all.faults.end(), own.faults.begin(), own.faults.end());
  }
  return all;
}

Verdict verify_launches(const Candidate& candidate) {
  Verdict all;
  for (const Launch& launch : launches_of(candidate)) {
    Verdict own = launch.subject->verify(launch.candidate);
    if (!own.failure.empty()) return own;
    all.verified = std::max(all.verified, own.verified);
    all.max_error = std::max(all.max_error, own.max_error);
    if (all.hard_failure.empty()) all.hard_failure = own.hard_failure;
    all.add_faults(own.faults);
  }
  return all;
}

}  // namespace tiletune
