#include "kernels/emulator/chip.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <utility>

#include "kernels/emulator/core/fiber.h"

namespace tiletune::emu {
namespace {

// One core's part in a pass.
struct Task {
  CoreClass stands_for;
  Surroundings surroundings;
  std::unique_ptr<Core> core{};
  std::unique_ptr<Fiber> fiber{};  // set while the core waits for others
  RunningCore running{};
  std::vector<std::byte> globals{};  // between its turns
  std::function<bool()> may_go_on{};
  Label waiting_at{};
  CoreProfile profile{};
  Traffic traffic{};
  std::uint64_t load_signature = 0;
};

std::vector<Task> tasks_of(const Launch& launch) {
  const Surroundings first_guess{.active_cores = std::min(launch.block_dim, launch.device->cores),
                                 .resident = launch.l2 == L2State::kWarm};
  std::vector<Task> tasks;
  for (const CoreClass& cores : launch.classes) tasks.push_back({cores, first_guess});
  for (std::int64_t i = 0; launch.classes.empty() && i < launch.block_dim; ++i) {
    tasks.push_back({{i, 1}, first_guess});
  }
  return tasks;
}

Traffic total_traffic(const std::vector<Task>& tasks) {
  Traffic total;
  for (const Task& task : tasks) {
    const auto cores = static_cast<double>(task.stands_for.size);
    total.missed_bytes += cores * task.traffic.missed_bytes;
    total.allocated_bytes += cores * task.traffic.allocated_bytes;
    total.stored_bytes += cores * task.traffic.stored_bytes;
    total.bypassing_bytes += cores * task.traffic.bypassing_bytes;
  }
  return total;
}

double written_back_bytes(const Launch& launch, const Traffic& total) {
  const double overflow =
      total.allocated_bytes - static_cast<double>(launch.device->memory.l2_bytes);
  if (overflow <= 0) return 0;
  // In a loop, what one launch leaves behind the next one evicts.
  return launch.l2 == L2State::kWarm ? total.stored_bytes : std::min(total.stored_bytes, overflow);
}

// Returns whether anything changed. One thing at a time, since each alters the traffic.
bool correct_surroundings(const Launch& launch, std::vector<Task>& tasks) {
  bool changed = false;
  const auto correct = [&](auto& held, auto value) {
    changed = changed || held != value;
    held = value;
  };
  std::map<std::uint64_t, std::int64_t> readers;
  for (const Task& task : tasks) ++readers[task.load_signature];
  for (Task& task : tasks) {
    correct(task.surroundings.cores_in_step,
            task.load_signature == 0 ? 1 : readers[task.load_signature]);
  }
  if (changed) return true;

  const Traffic total = total_traffic(tasks);
  if (total.allocated_bytes <= static_cast<double>(launch.device->memory.l2_bytes)) return false;
  for (Task& task : tasks) correct(task.surroundings.resident, false);
  if (changed || total.missed_bytes == 0) return changed;

  // Rounded, so that the order in which the traffic was summed cannot move a cycle.
  constexpr double kSteps = 65536;
  const double share = std::round(written_back_bytes(launch, total) / total.missed_bytes * kSteps);
  for (Task& task : tasks) correct(task.surroundings.writeback_per_missed_byte, share / kSteps);
  return changed;
}

// Blocks beyond the physical cores follow each other on them.
Cycles longest_queue(const Launch& launch, const std::vector<Task>& tasks) {
  std::vector<Cycles> queues(launch.device->cores);
  for (const Task& task : tasks) {
    queues[task.stands_for.core % launch.device->cores] += task.profile.cycles;
  }
  return std::ranges::max(queues);
}

void summarise(const Launch& launch, const std::vector<Task>& tasks, bool profiled,
               RunResult& result) {
  const Device& device = *launch.device;
  const Task& slowest =
      *std::ranges::max_element(tasks, {}, [](const Task& task) { return task.profile.cycles; });
  result.slowest = slowest.profile;
  result.slowest_core = slowest.stands_for.core;
  for (const Task& task : tasks) {
    result.instructions += task.profile.counts.total();
    for (const Pipe pipe : kPipes) {
      result.mean_busy_cycles[pipe] +=
          static_cast<double>(task.profile.busy_cycles[pipe] * task.stands_for.size) /
          static_cast<double>(launch.block_dim);
    }
  }
  if (profiled) {
    result.time_us = device.to_us(static_cast<double>(result.slowest.cycles));
    return;
  }
  result.traffic = total_traffic(tasks);
  result.written_back_bytes = written_back_bytes(launch, result.traffic);
  const auto memory_cycles = static_cast<Cycles>(std::ceil(
      (result.traffic.missed_bytes + result.written_back_bytes) / device.memory_bytes_per_cycle()));
  const Cycles queued = longest_queue(launch, tasks);
  result.slowest.stall_cycles[StallCause::kOtherCores] += queued - result.slowest.cycles;
  result.slowest.cycles = std::max(queued, memory_cycles);
  result.slowest.stall_cycles[StallCause::kBandwidth] += result.slowest.cycles - queued;
  result.time_us = device.launch_us(std::min(launch.block_dim, device.cores)) +
                   device.to_us(static_cast<double>(result.slowest.cycles));
}

// Runs every task once, from start to end.
class Pass final : OtherCores {
 public:
  Pass(Chip::Parts& chip, const Launch& launch, Depth depth, std::vector<Task>& tasks)
      : chip_(chip), launch_(launch), depth_(depth), tasks_(tasks) {}

  void run() {
    if (launch_.observer != nullptr) launch_.observer->on_restart();
    chip_.races.reset();
    for (Task& task : tasks_) {
      if (finished) start(task);
    }
    while (std::ranges::any_of(tasks_, waits)) {
      bool moved = false;
      for (Task& task : tasks_) {
        if (!waits(task) || (finished && !task.may_go_on())) continue;
        moved = true;
        resume(task);
      }
      if (!moved) report_deadlock();
    }
    running_core = {};
    if (escaped_) std::rethrow_exception(escaped_);
  }

  std::vector<Placement> placements;
  FaultLog faults;
  bool finished = true;
  bool profiled = false;

 private:
  struct Sent {
    Cycles at;
    RaceTracker::Known known;
  };

  static bool waits(const Task& task) { return static_cast<bool>(task.fiber); }

  void report_deadlock() {
    const Task& waiting = *std::ranges::find_if(tasks_, waits);
    const auto gone = std::ranges::find_if_not(tasks_, waits);
    faults.error(FaultCode::kDeadlock, waiting.waiting_at.site, "core {} waits at {}, but {}",
                 waiting.stands_for.core, waiting.waiting_at.name,
                 gone == tasks_.end()
                     ? "all other cores wait too"
                     : fmt::format("core {} has ended without answering", gone->stands_for.core));
    finished = false;
  }

  void suspend(const Label& label, std::function<bool()> until) {
    Task& task = *current_;
    task.may_go_on = std::move(until);
    task.waiting_at = label;
    task.fiber->suspend();
    if (!finished) throw KernelAborted{};
  }

  [[nodiscard]] Cycles crossing_cycles() const {
    return static_cast<Cycles>(launch_.device->sync.all_cores_us * launch_.device->clock_mhz);
  }

  Cycles meet(std::int64_t cores, Cycles now, Site site) override {
    if (cores > launch_.device->cores) {
      faults.abort(FaultCode::kDeadlock, site, "SyncAll among {} blocks on {} cores would hang",
                   cores, launch_.device->cores);
    }
    const std::size_t meeting = releases_.size();
    last_arrival_ = std::max(last_arrival_, now);
    if (++arrivals_ >= std::min(cores, std::ssize(tasks_))) {
      releases_.push_back(std::exchange(last_arrival_, 0) + crossing_cycles());
      arrivals_ = 0;
      chip_.races.start_phase();
    }
    suspend({"SyncAll", site}, [=, this] { return releases_.size() > meeting; });
    return releases_[meeting];
  }

  // A signal is one flag, so it can be sent again only once it has been taken.
  Cycles signal(Signal signal, Cycles now, Site site) override {
    const std::pair key(signal.core, signal.id);
    if (sent_.contains(key)) suspend({"IBSet", site}, [=, this] { return !sent_.contains(key); });
    sent_[key] = {now + crossing_cycles(), chip_.races.send(block_idx)};
    return now;
  }

  Cycles await(Signal signal, Cycles now, Site site) override {
    const std::pair key(signal.core, signal.id);
    suspend({"IBWait", site}, [=, this] { return sent_.contains(key); });
    const Sent sent = std::move(sent_.extract(key).mapped());
    chip_.races.receive(block_idx, sent.known);
    return std::max(now, sent.at);
  }

  void start(Task& task) {
    if (chip_.idle_cores.empty()) chip_.idle_cores.push_back(std::make_unique<Core>());
    task.core = std::move(chip_.idle_cores.back());
    chip_.idle_cores.pop_back();
    const Features& features = launch_.device->features();
    task.running = {task.core.get(), nullptr, launch_.tiling_key, features.aicore,
                    features.system_workspace_bytes};
    task.globals.assign(launch_.globals.begin(), launch_.globals.end());
    task.fiber = std::make_unique<Fiber>([this, &task] { run_kernel(task); });
    resume(task);
  }

  void run_kernel(Task& task) {
    const Device& device = *launch_.device;
    const CoreSetup setup{
        &device,
        launch_.memory,
        &faults,
        &chip_.banks,
        &chip_.steps,
        launch_.classes.empty() ? &chip_.races : nullptr,
        launch_.observer,
        depth_,
        task.stands_for.core,
        launch_.static_arguments ? device.scalar.static_call_cycles : device.scalar.call_cycles,
        task.surroundings,
        launch_.probe.answers.empty() ? nullptr : &launch_.probe,
        launch_.garbage,
        launch_.purpose,
        launch_.jitter_seed};
    try {
      task.core->start(setup, *this);
      launch_.kernel();
      task.core->check_exit();
    } catch (const KernelAborted&) {
      finished = false;
    } catch (const std::exception&) {
      finished = false;
      escaped_ = std::current_exception();  // it cannot leave the fiber by itself
    }
  }

  void resume(Task& task) {
    current_ = &task;
    running_core = task.running;
    block_idx = task.stands_for.core;
    block_num = launch_.block_dim;
    std::ranges::swap_ranges(task.globals, launch_.globals);
    task.fiber->resume();
    std::ranges::swap_ranges(task.globals, launch_.globals);
    task.running = running_core;
    if (!task.fiber->has_ended()) return;
    task.fiber.reset();
    task.globals = std::vector<std::byte>();
    task.profile = task.core->profile();
    task.traffic = task.core->transfers().traffic();
    task.load_signature = task.core->transfers().load_signature();
    if (used_bytes(task.core->placements()) > used_bytes(placements))
      placements = task.core->placements();
    profiled = profiled || task.core->was_profiled();
    chip_.idle_cores.push_back(std::move(task.core));
  }

  Chip::Parts& chip_;
  const Launch& launch_;
  Depth depth_;
  std::vector<Task>& tasks_;
  Task* current_ = nullptr;
  std::int64_t arrivals_ = 0;
  Cycles last_arrival_ = 0;
  std::vector<Cycles> releases_;  // of each SyncAll so far
  std::map<std::pair<int, int>, Sent> sent_;
  std::exception_ptr escaped_;
};

}  // namespace

bool RunResult::has_error() const {
  return std::ranges::count(faults, Severity::kError, &Fault::severity) != 0;
}

RunResult Chip::run(const Launch& launch) {
  parts_.steps.prepare_for(*launch.device);
  std::vector<Task> tasks = tasks_of(launch);
  Pass first(parts_, launch, launch.depth, tasks);
  first.run();
  RunResult result;
  result.faults = first.faults.take();
  result.finished = first.finished;
  result.placements = std::move(first.placements);
  while (first.finished && !first.profiled && correct_surroundings(launch, tasks)) {
    if (launch.restore_memory) launch.restore_memory();
    Pass(parts_, launch, launch.restore_memory ? launch.depth : Depth::kTiming, tasks).run();
  }
  summarise(launch, tasks, first.profiled, result);
  return result;
}

Chip& this_threads_chip() {
  thread_local Chip chip;
  return chip;
}

}  // namespace tiletune::emu
