#include "kernels/emulator/chip.h"

#include <algorithm>
#include <exception>
#include <map>
#include <utility>

#include "kernels/emulator/core/core.h"
#include "kernels/emulator/core/fiber.h"

namespace tiletune::emu {

struct Chip::Parts {
  std::vector<std::unique_ptr<Core>> idle_cores;
  BankModel banks;
  StepMemo steps;
  RaceTracker races;
};

namespace {

// One core's part in a pass.
struct Task {
  TimedCore* timed;
  std::unique_ptr<Core> core{};
  std::unique_ptr<Fiber> fiber{};  // set while the core waits for others
  RunningCore running{};
  std::vector<std::byte> globals{};  // between its turns
  std::function<bool()> may_go_on{};
  Label waiting_at{};

  [[nodiscard]] std::int64_t index() const { return timed->stands_for.core; }
};

LaunchShape shape_of(const Launch& launch) {
  LaunchShape shape{launch.device, launch.block_dim, launch.l2, launch.is_framework, {}};
  for (const Allocation& tensor : launch.memory->allocations())
    shape.tensors.push_back(tensor.addresses);
  return shape;
}

std::vector<TimedCore> cores_of(const Launch& launch, Surroundings surroundings) {
  std::vector<TimedCore> cores;
  for (const CoreClass& alike : launch.classes) cores.push_back({alike, surroundings});
  for (std::int64_t i = 0; launch.classes.empty() && i < launch.block_dim; ++i)
    cores.push_back({{i, 1}, surroundings});
  return cores;
}

// Runs every task once, from start to end.
class Pass final : OtherCores {
 public:
  Pass(Chip::Parts& chip, const Launch& launch, Depth depth, std::span<TimedCore> cores)
      : chip_(chip), launch_(launch), depth_(depth) {
    for (TimedCore& core : cores) tasks_.push_back({&core});
  }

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
                 waiting.index(), waiting.waiting_at.name,
                 gone == tasks_.end()
                     ? "all other cores wait too"
                     : fmt::format("core {} has ended without answering", gone->index()));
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
    const std::size_t meeting = last_arrivals_.size();
    last_arrival_ = std::max(last_arrival_, now);
    if (++arrivals_ >= std::min(cores, std::ssize(tasks_))) {
      last_arrivals_.push_back(std::exchange(last_arrival_, 0));
      arrivals_ = 0;
      chip_.races.start_phase();
    }
    suspend({"SyncAll", site}, [=, this] { return last_arrivals_.size() > meeting; });
    return last_arrivals_[meeting];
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
    task.running = {task.core.get(), nullptr, launch_.tiling_key, &launch_.device->features(), {}};
    task.globals.assign(launch_.globals.begin(), launch_.globals.end());
    task.fiber = std::make_unique<Fiber>([this, &task] { run_kernel(task); });
    resume(task);
  }

  void run_kernel(Task& task) {
    const bool is_journalled = launch_.journal != nullptr && launch_.journal->core == task.index();
    const CoreSetup setup{
        {launch_.device, task.index(), task.timed->surroundings, launch_.static_arguments,
         launch_.observer, is_journalled ? launch_.journal : nullptr},
        launch_.memory,
        &faults,
        &chip_.banks,
        &chip_.steps,
        launch_.classes.empty() ? &chip_.races : nullptr,
        depth_,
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
    block_idx = task.index();
    block_num = launch_.block_dim;
    std::ranges::swap_ranges(task.globals, launch_.globals);
    task.fiber->resume();
    std::ranges::swap_ranges(task.globals, launch_.globals);
    task.running = running_core;
    if (!task.fiber->has_ended()) return;
    task.fiber.reset();
    task.globals = std::vector<std::byte>();
    task.timed->time = task.core->finish();
    if (used_bytes(task.core->placements()) > used_bytes(placements))
      placements = task.core->placements();
    profiled = profiled || task.core->was_profiled();
    chip_.idle_cores.push_back(std::move(task.core));
  }

  Chip::Parts& chip_;
  const Launch& launch_;
  Depth depth_;
  std::vector<Task> tasks_;
  Task* current_ = nullptr;
  std::int64_t arrivals_ = 0;
  Cycles last_arrival_ = 0;
  std::vector<Cycles> last_arrivals_;  // of each SyncAll so far
  std::map<std::pair<int, int>, Sent> sent_;
  std::exception_ptr escaped_;
};

}  // namespace

bool RunResult::has_error() const {
  return std::ranges::count(faults, Severity::kError, &Fault::severity) != 0;
}

Chip::Chip() : parts_(std::make_unique<Parts>()) {}
Chip::~Chip() = default;

std::optional<Range> Chip::first_unwritten(Range addresses) const {
  return parts_->races.first_unwritten(addresses);
}

RunResult Chip::run(const Launch& launch) {
  parts_->steps.prepare_for(*launch.device);
  const LaunchShape shape = shape_of(launch);
  if (launch.journal != nullptr)
    *launch.journal = {launch.journal->core, shape.is_framework, shape.tensors};
  std::vector<TimedCore> cores = cores_of(launch, first_guess(shape));
  Pass first(*parts_, launch, launch.depth, cores);
  first.run();
  while (first.finished && !first.profiled && correct_surroundings(shape, cores)) {
    if (launch.restore_memory) launch.restore_memory();
    Pass(*parts_, launch, launch.restore_memory ? launch.depth : Depth::kTiming, cores).run();
  }
  RunResult result;
  static_cast<LaunchTime&>(result) =
      first.profiled ? time_of_cores(shape, cores) : time_of_launch(shape, cores);
  result.faults = first.faults.take();
  result.finished = first.finished;
  result.placements = std::move(first.placements);
  return result;
}

Chip& this_threads_chip() {
  thread_local Chip chip;
  return chip;
}

}  // namespace tiletune::emu
