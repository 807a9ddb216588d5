#include "kernels/emulator/chip.h"

#include <algorithm>
#include <deque>
#include <exception>
#include <map>
#include <utility>

#include "kernels/emulator/core/core.h"
#include "kernels/emulator/core/fiber.h"
#include "kernels/emulator/registers/registers.h"

namespace tiletune::emu {

struct Chip::Parts {
  std::vector<std::unique_ptr<Core>> idle_cores;
  BankModel banks;
  StepMemo steps;
  RaceTracker races;
  ScalarCaches caches;
  MemoryFlags memory_flags;
  Registers registers;
};

namespace {

// Vector functions reckon with pointers into UB, which must then not be null. And no two numbers
// side by side among their arguments should look like one.
std::uintptr_t ub_window_of(const Launch& launch) {
  constexpr std::uintptr_t kUnlikely = 0x6d5b39e700000000;
  const bool needs_one = launch.ub_window == 0 && launch.device->features().vector_registers > 0;
  return needs_one ? kUnlikely : launch.ub_window;
}

// One core's part in a pass.
struct Task {
  TimedCore* timed;
  std::unique_ptr<Core> core{};
  std::unique_ptr<Fiber> fiber{};  // set while the core waits for others
  RunningCore running{};
  std::vector<std::byte> globals{};  // between its turns
  std::vector<std::byte> ub{};       // the same, where all cores use one memory
  std::function<bool()> may_go_on{};
  Label waiting_at{};

  [[nodiscard]] std::int64_t index() const { return timed->stands_for.core; }
};

LaunchShape shape_of(const Launch& launch, KernelType type) {
  LaunchShape shape{
      launch.device, launch.block_dim * type.cores_per_block, launch.l2, launch.is_framework, {}};
  for (const Allocation& tensor : launch.memory->allocations())
    shape.tensors.push_back(tensor.addresses);
  return shape;
}

std::vector<TimedCore> cores_of(const Launch& launch, const LaunchShape& shape) {
  const Surroundings surroundings = first_guess(shape);
  std::vector<TimedCore> cores;
  for (const CoreClass& alike : launch.classes) cores.push_back({alike, surroundings});
  for (std::int64_t i = 0; launch.classes.empty() && i < shape.block_dim; ++i)
    cores.push_back({{i, 1}, surroundings});
  return cores;
}

// Runs every task once, from start to end.
class Pass final : OtherCores {
 public:
  Pass(Chip::Parts& chip, const Launch& launch, KernelType type, Depth depth,
       std::span<TimedCore> cores)
      : chip_(chip), launch_(launch), type_(type), depth_(depth) {
    for (TimedCore& core : cores) tasks_.push_back({&core});
  }

  void run() {
    if (launch_.observer != nullptr) launch_.observer->on_restart();
    chip_.races.reset();
    chip_.caches.reset();
    chip_.memory_flags.reset();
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
    if (finished) chip_.memory_flags.end_phase(faults);
    running_core = {};
    if (escaped_) std::rethrow_exception(escaped_);
  }

  std::vector<Placement> placements;
  FaultLog faults;
  bool finished = true;
  bool profiled = false;
  std::optional<KernelType> other_type;  // which the kernel has declared

 private:
  struct Sent {
    Cycles at;
    RaceTracker::Known known;
  };

  struct Round : Sent {
    std::int32_t arrivals = 0;
  };
  struct Venue {
    std::deque<Round> rounds;
    std::map<std::int64_t, std::size_t> arrived, awaited;  // how often, by core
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
    chip_.caches.park(task.core->scalar_cache());
    task.fiber->suspend();
    chip_.caches.unpark(task.core->scalar_cache());
    if (!finished) throw KernelAborted{};
  }

  [[nodiscard]] Cycles crossing_cycles() const {
    return static_cast<Cycles>(launch_.device->sync.all_cores_us * launch_.device->clock_mhz);
  }

  void check_all_are_running(std::int64_t cores, const Label& label) {
    if (cores > launch_.device->cores) {
      faults.abort(FaultCode::kDeadlock, label.site, "{} among {} blocks on {} cores would hang",
                   label.name, cores, launch_.device->cores);
    }
  }

  Cycles meet(std::int64_t cores, Cycles now, Site site) override {
    check_all_are_running(cores, {"SyncAll", site});
    const std::size_t meeting = last_arrivals_.size();
    last_arrival_ = std::max(last_arrival_, now);
    if (++arrivals_ >= std::min(cores, std::ssize(tasks_))) {
      last_arrivals_.push_back(std::exchange(last_arrival_, 0));
      arrivals_ = 0;
      chip_.races.start_phase();
      chip_.memory_flags.end_phase(faults);
    }
    suspend({"SyncAll", site}, [=, this] { return last_arrivals_.size() > meeting; });
    return last_arrivals_[meeting];
  }

  // A signal is one flag, so it can be sent again only once it has been taken.
  Cycles signal(std::uintptr_t flag, Cycles now, Site site) override {
    if (sent_.contains(flag)) suspend({"IBSet", site}, [=, this] { return !sent_.contains(flag); });
    sent_[flag] = {now + crossing_cycles(), chip_.races.send(current_->index())};
    return now;
  }

  Cycles await(std::uintptr_t flag, Cycles now, Site site) override {
    check_all_are_running(std::ssize(tasks_), {"IBWait", site});
    suspend({"IBWait", site}, [=, this] { return sent_.contains(flag); });
    const Sent sent = std::move(sent_.extract(flag).mapped());
    chip_.races.receive(current_->index(), sent.known);
    return std::max(now, sent.at);
  }

  Round& next_round(Venue& venue, std::map<std::int64_t, std::size_t>& turns) {
    const std::size_t turn = turns[current_->index()]++;
    if (turn >= venue.rounds.size()) venue.rounds.resize(turn + 1);
    return venue.rounds[turn];
  }

  void arrive(std::uintptr_t place, Cycles now, const RaceTracker::Known& known) override {
    Round& round = next_round(venues_[place], venues_[place].arrived);
    ++round.arrivals;
    round.at = std::max(round.at, now + crossing_cycles());
    RaceTracker::merge(round.known, known);
  }

  Cycles await_arrivals(std::uintptr_t place, std::int32_t arrivals, Cycles now,
                        const Label& label) override {
    check_all_are_running(std::ssize(tasks_), label);
    const Round& round = next_round(venues_[place], venues_[place].awaited);
    suspend(label, [&round, arrivals] { return round.arrivals >= arrivals; });
    chip_.races.receive(current_->index(), round.known);
    return std::max(now, round.at);
  }

  void give_way() override {
    suspend({}, [] { return true; });
  }

  void declare(KernelType type) override {
    if (type_.is_keyed && !type.is_keyed) return;
    if (std::exchange(type_, type).cores_per_block == type.cores_per_block) return;
    other_type = type;
    throw KernelAborted{};
  }

  void start(Task& task) {
    if (chip_.idle_cores.empty()) chip_.idle_cores.push_back(std::make_unique<Core>());
    task.core = std::move(chip_.idle_cores.back());
    chip_.idle_cores.pop_back();
    task.running = {task.core.get(),
                    nullptr,
                    launch_.tiling_key,
                    &launch_.device->features(),
                    {},
                    nullptr,
                    type_.cores_per_block,
                    static_cast<std::int32_t>(task.index() % type_.cores_per_block),
                    launch_.user_workspace,
                    ub_window_of(launch_)};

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
        launch_.jitter_seed,
        launch_.block_dim * type_.cores_per_block,
        launch_.is_users,
        launch_.auto_sync,
        launch_.ub,
        &chip_.caches,
        &chip_.memory_flags,
        &chip_.registers};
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
    block_idx = task.index() / type_.cores_per_block;
    std::ranges::copy(task.ub, launch_.ub.begin());
    block_num = launch_.block_dim;
    std::ranges::swap_ranges(task.globals, launch_.globals);
    task.fiber->resume();
    std::ranges::swap_ranges(task.globals, launch_.globals);
    task.running = running_core;
    if (!task.fiber->has_ended()) return task.ub.assign(launch_.ub.begin(), launch_.ub.end());
    task.fiber.reset();
    task.ub = std::vector<std::byte>();
    task.globals = std::vector<std::byte>();
    task.timed->time = task.core->finish();
    if (used_bytes(task.core->placements()) > used_bytes(placements))
      placements = task.core->placements();
    profiled = profiled || task.core->was_profiled();
    chip_.idle_cores.push_back(std::move(task.core));
  }

  Chip::Parts& chip_;
  const Launch& launch_;
  KernelType type_;
  Depth depth_;
  std::vector<Task> tasks_;
  Task* current_ = nullptr;
  std::int64_t arrivals_ = 0;
  Cycles last_arrival_ = 0;
  std::vector<Cycles> last_arrivals_;  // of each SyncAll so far
  std::map<std::uintptr_t, Sent> sent_;
  std::map<std::uintptr_t, Venue> venues_;
  std::exception_ptr escaped_;
};

constexpr int kMostTypes = 3;  // of the entry, the default, and that of the tiling key

RunResult run_as(KernelType type, Chip::Parts& chip, const Launch& launch, int types_left) {
  const LaunchShape shape = shape_of(launch, type);
  if (launch.journal != nullptr)
    *launch.journal = {launch.journal->core, shape.is_framework, shape.tensors};
  std::vector<TimedCore> cores = cores_of(launch, shape);
  Pass first(chip, launch, type, launch.depth, cores);
  first.run();
  if (first.other_type && types_left > 1) {
    if (launch.restore_memory && chip.races.has_writes()) launch.restore_memory();
    return run_as(*first.other_type, chip, launch, types_left - 1);
  }
  if (first.other_type)
    first.faults.error(FaultCode::kRange, {}, "the kernel declares several types for one launch");
  while (first.finished && !first.profiled && correct_surroundings(shape, cores)) {
    if (launch.restore_memory) launch.restore_memory();
    Pass(chip, launch, type, launch.restore_memory ? launch.depth : Depth::kTiming, cores).run();
  }
  RunResult result;
  static_cast<LaunchTime&>(result) =
      first.profiled ? time_of_cores(shape, cores) : time_of_launch(shape, cores);
  result.faults = first.faults.take();
  result.finished = first.finished;
  result.placements = std::move(first.placements);
  return result;
}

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
  return run_as({launch.cores_per_block}, *parts_, launch, kMostTypes);
}

Chip& this_threads_chip() {
  thread_local Chip chip;
  return chip;
}

}  // namespace tiletune::emu
