#include "results/views/explanation.h"

#include <fmt/format.h>

#include "base/text.h"
#include "results/views/certainty.h"
#include "results/views/names.h"

namespace tiletune {
namespace {

double percent(Cycles part, Cycles whole) {
  return 100.0 * static_cast<double>(part) / static_cast<double>(std::max<Cycles>(whole, 1));
}

std::string limit_line(const emu::CoreProfile& core) {
  std::string others;
  const emu::Pipe busiest = busiest_pipe(core);
  for (const emu::Pipe pipe : kReportedPipes) {
    if (pipe == busiest || core.busy_cycles[pipe] == 0) continue;
    others += fmt::format("{} {} {:.0f}%", others.empty() ? ";" : ",", key(pipe),
                          percent(core.busy_cycles[pipe], core.cycles));
  }
  return fmt::format(
      "Limit: {0} (the profiler's aiv_{0}_time) is busy for {1:.0f}% of {2} cycles{3}.",
      key(busiest), percent(core.busy_cycles[busiest], core.cycles), with_commas(core.cycles),
      others);
}

std::string stall_line(const emu::CoreProfile& core) {
  auto causes = emu::kStallCauses;
  std::ranges::stable_sort(causes, std::greater{},
                           [&](auto cause) { return core.stall_cycles[cause]; });
  std::vector<std::string> parts;
  Cycles working = core.cycles;
  for (const emu::StallCause cause : causes) {
    working -= core.stall_cycles[cause];
    if (core.stall_cycles[cause] == 0) continue;
    std::string words = key(cause);
    std::ranges::replace(words, '_', ' ');
    parts.push_back(
        fmt::format("{} {:.1f}%", words, percent(core.stall_cycles[cause], core.cycles)));
  }
  if (parts.empty()) return "Stalls: none.";
  return fmt::format("Stalls: the vector pipe works for {:.0f}% of them and loses the rest to {}.",
                     percent(working, core.cycles), fmt::join(parts, ", "));
}

std::string function_line(const emu::CoreProfile& core) {
  auto causes = emu::kFunctionCauses;
  std::ranges::stable_sort(causes, std::greater{},
                           [&](auto cause) { return core.function_cycles[cause]; });
  const Cycles all = cycles_in_functions(core);
  std::vector<std::string> parts;
  for (const emu::FunctionCause cause : causes) {
    if (core.function_cycles[cause] == 0) continue;
    std::string words = key(cause);
    std::ranges::replace(words, '_', ' ');
    parts.push_back(fmt::format("{} {:.1f}%", words, percent(core.function_cycles[cause], all)));
  }
  return fmt::format("Vector functions: their {} cycles go to {}.", with_commas(all),
                     fmt::join(parts, ", "));
}

std::string map_line(const Subject& subject, const Candidate& candidate) {
  std::vector<std::string> parts;
  for (const UbRegion& region : subject.planner().ub_map(candidate)) {
    parts.push_back(fmt::format("{} {}+{}", region.name, region.address, region.bytes));
  }
  if (parts.empty()) parts.emplace_back("empty");
  return fmt::format("UB map (address+bytes, of {}): {}.", subject.device.ub_bytes,
                     fmt::join(parts, ", "));
}

std::string floor_line(const Subject& subject, const Ranking& ranking) {
  const Outcome& best = ranking.ranking[0];
  std::string line =
      fmt::format("Floor: {:.2f} us is {:.2f}x the floor of {:.2f} us", best.run.time_us,
                  best.run.time_us / ranking.floor_us, ranking.floor_us);
  if (subject.problem.scope == Scope::kCall || !best.run.terms.empty()) return line + '.';
  return line + fmt::format("; launching {} cores takes {:.2f} us of it.", best.candidate.block_dim,
                            best.run.launch_us);
}

void add_stock_lines(const Ranking& ranking, const Device& device,
                     std::vector<std::string>& lines) {
  const double stock_us = ranking.stock->run.time_us;
  const double best_us = ranking.ranking[0].run.time_us;
  const std::optional<SpeedupRange> range = speedup_range(ranking, ranking.ranking[0], device);
  std::string line = fmt::format("Stock: {} takes {:.2f} us, {:.2f}x as long{}", ranking.stock_name,
                                 stock_us, stock_us / best_us, in_brackets(range));
  if (const auto alone_us = ranking.attribution.kernel_alone_us) {
    line += fmt::format(
        "; the winner's kernel with stock's knobs gives {:.2f}x{}", stock_us / *alone_us,
        *alone_us == stock_us ? "" : in_brackets(range_around(stock_us / *alone_us, device)));
  }
  lines.push_back(line +
                  (may_be_no_faster(range) ? ". The winner may be no faster than stock." : "."));

  std::vector<std::string> parts;
  for (const KnobWorth& worth : ranking.attribution.knobs) {
    parts.push_back(
        fmt::format("{} {} -> {} {}", worth.knob, to_string(worth.ours), to_string(worth.stock),
                    worth.time_us ? fmt::format("{:+.1f}%", 100 * (*worth.time_us / best_us - 1))
                                  : "has no tiling"));
  }
  if (parts.empty()) return;
  lines.push_back(
      fmt::format("Knobs, each alone put back to stock's value: {}.", fmt::join(parts, ", ")));
}

// For a time that is the largest of several terms, and not that of pipes.
std::vector<std::string> term_lines(const Subject& subject, const Outcome& outcome) {
  std::vector<emu::CostTerm> terms = outcome.run.terms;
  std::ranges::stable_sort(terms, std::greater{}, &emu::CostTerm::us);
  std::vector<std::string> others;
  for (const emu::CostTerm& term : std::span(terms).subspan(1))
    others.push_back(fmt::format("{} {:.2f}", term.name, term.us));
  return {fmt::format("Limit: {} takes {:.2f} us, after {:.2f} us to launch; {}.", terms[0].name,
                      terms[0].us, outcome.run.time_us - terms[0].us, fmt::join(others, ", ")),
          fmt::format("Threads: {:.0f}% occupancy and {:.0f}% of lanes in use; {}.",
                      100 * outcome.run.occupancy, 100 * outcome.run.lane_use,
                      to_string(subject.planner().tiling_fields(outcome.candidate)))};
}

}  // namespace

std::vector<std::string> describe(const Subject& subject, const Outcome& outcome) {
  if (!outcome.run.terms.empty()) return term_lines(subject, outcome);
  const emu::CoreProfile& core = outcome.run.slowest;
  std::vector<std::string> lines{limit_line(core), stall_line(core)};
  if (cycles_in_functions(core) != 0) lines.push_back(function_line(core));
  lines.push_back(map_line(subject, outcome.candidate));
  return lines;
}

std::vector<std::string> explain(const Subject& subject, const Ranking& ranking) {
  if (ranking.ranking.empty()) return {};
  const Outcome& best = ranking.ranking[0];
  std::vector<std::string> lines = describe(subject, best);
  lines.resize(2);
  lines.push_back(floor_line(subject, ranking));
  if (ranking.stock && ranking.stock_is_baseline) add_stock_lines(ranking, subject.device, lines);
  if (const double left = best.run.traffic.stored_bytes - best.run.written_back_bytes;
      left >= 1 << 20) {
    lines.push_back(fmt::format(
        "L2: {:.1f} MiB of results are still in L2 at the end; writing them back, {:.2f} us, may "
        "fall to a later kernel.",
        left / (1 << 20), subject.device.to_us(left / subject.device.memory_bytes_per_cycle())));
  }
  if (!subject.planner().ub_map(best.candidate).empty())
    lines.push_back(map_line(subject, best.candidate));
  return lines;
}

const std::vector<emu::Fault>& faults_of(const Outcome& outcome) {
  return outcome.verdict.verified == Verified::kNo ? outcome.run.faults : outcome.verdict.faults;
}

}  // namespace tiletune
