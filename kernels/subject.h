// One problem on one device: the thing that is tuned.
//
// Its planner says what could run: the space, the baseline and the floor. The subject times a
// candidate, runs it with values, judges it, and describes what to export. Everything above this
// folder works through this class alone, whether it holds an op on an NPU (npu/subject.h), a copy
// on a GPU (gpu/subject.h) or a user's kernel (user/subject.h).
//
// Timing and verifying are safe from any thread, and throw Stopped when it is too late for them.
#pragma once

#include <filesystem>

#include "kernels/deployment.h"
#include "kernels/emulator/chip.h"
#include "kernels/judge/verdict.h"

namespace tiletune {

// A candidate, with what is known of it.
struct Outcome {
  Candidate candidate;
  emu::RunResult run{};
  Verdict verdict{};

  [[nodiscard]] bool is_timed() const { return run.time_us > 0 || run.has_error(); }
};

// Which of the ranked candidates get value runs. Each of the first three takes in more.
enum class VerifyScope { kBest, kTop, kAll, kNone };

// A tensor as --input gives it and --save keeps it.
struct Array : TensorType {
  std::string name;
  bool is_input;
  std::string saved_as;
  std::vector<std::byte> elements{};  // in plain order; empty: not known
  bool holds_bools = false;
};

using SharedDevice = std::shared_ptr<const Device>;

class Subject {
 public:
  enum class Cores {
    kFirst,  // the others can only add to its time, so it gives a close lower bound
    kOneOfEachClass,
    kAll,  // which also finds races, and output that is never written
  };

  Subject(Problem asked, SharedDevice on)
      : problem(std::move(asked)), device(*on), owner_(std::move(on)) {}
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  virtual ~Subject() = default;

  [[nodiscard]] virtual const OpPlanner& planner() const = 0;
  // The fastest of the planner's ways.
  [[nodiscard]] Baseline baseline(Budget budget = {}) const;

  // `costs` is this device, or the same with other constants.
  [[nodiscard]] virtual Outcome time_with(Candidate, const Device& costs, Cores) const = 0;
  [[nodiscard]] Outcome time(Candidate candidate, Cores cores = Cores::kOneOfEachClass) const {
    return time_with(std::move(candidate), device, cores);
  }
  // Shows the observer each instruction of a core and perhaps those of others, or of all cores.
  // Returns false if some are left out. Without pipes there are none to show.
  virtual bool watch(const Candidate&, std::optional<std::int64_t> /*core*/, emu::Observer&) const {
    return true;
  }
  // What a core does, in a form that can be timed without the kernel. Of a user's kernel only.
  [[nodiscard]] virtual emu::Journal journal(const Candidate&, std::int64_t /*core*/) const {
    return {};
  }
  // Whether the model is fine enough to say what a single knob or constant is worth.
  [[nodiscard]] virtual bool resolves_small_changes() const { return true; }

  [[nodiscard]] virtual Verdict verify(const Candidate&) const = 0;
  [[nodiscard]] virtual VerifyScope least_verified() const { return VerifyScope::kBest; }
  // Ask after a search. True: its value runs showed that the timing depends on the data, so from
  // now on timing runs have values too, and the search must be repeated.
  virtual bool starts_timing_with_values() const { return false; }
  // What the verdicts so far cannot show.
  [[nodiscard]] virtual std::vector<std::string> doubts() const { return {}; }

  // Without their elements. Throws InputError if memory should not hold them.
  [[nodiscard]] virtual std::vector<Array> arrays() const = 0;
  // Gives the outcome its verdict, for a user to look at. Inputs that have elements take the place
  // of test data, and all other arrays are filled in. There may be no arrays.
  virtual void show(Outcome& outcome, std::span<Array> arrays) const;

  [[nodiscard]] virtual Deployment deployment(const Candidate&) const = 0;

  // Changes whenever the kernel's sources do, or what judges them.
  [[nodiscard]] virtual std::string hash() const;
  // If so, a verdict holds for as long as the hash does. Otherwise it rests on files() too.
  [[nodiscard]] virtual bool hash_covers_all() const { return true; }
  // The user's, sorted and absolute, as far as the runs so far have read them.
  [[nodiscard]] virtual std::vector<std::filesystem::path> files() const { return {}; }

  Problem problem;
  const Device& device;

 protected:
  // The main output is saved as out.npy. Inputs get a prefix, to keep clear of the user's x.npy.
  static std::vector<Array> arrays_of(const std::vector<TensorSpec>& tensors);

 private:
  SharedDevice owner_;
};

}  // namespace tiletune
