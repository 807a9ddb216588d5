// Runs one probe of a sweep, as cheaply as its purpose allows. All is safe from any thread.
#pragma once

#include "tuner/check/check.h"
#include "tuner/sweep/starts.h"
#include "tuner/sweep/sweep.h"

namespace tiletune::check {

struct Order {
  std::size_t start;
  Point point;
  std::int64_t most_instructions = 0;  // 0: just as `check` does it
  std::int64_t most_bytes_with_values = 1 << 20;
  bool compares = false;  // asks for second opinions
};

inline constexpr std::int64_t kInstructionsOfAProbe = 600'000;

// A project that counts its elements in 32 bits fails from here on.
inline constexpr std::int64_t kUsualLimitElements = std::int64_t{1} << 32;

class Prober {
 public:
  Prober(const SharedProject& project, const project::CallText& text, const Starts& starts,
         const Pattern& pattern, const SweepOptions& options);

  // Empty if there is no such call, or no time for it.
  [[nodiscard]] std::optional<Probe> probe(const Order& order) const;

  // Appends every probe that it makes. Each one that fails like the first is smaller than the last.
  void shrink(const Probe& failing, const std::function<bool(const Order&)>& may_run,
              std::vector<Probe>& made) const;

 private:
  [[nodiscard]] Checked run(const project::Call& call, const Order& order) const;
  [[nodiscard]] std::string integers_to_blame(project::Call call, const Order& order,
                                              const Checked& checked) const;
  void add_flags(const project::Request& request, Probe& probe) const;

  const SharedProject& project_;
  const project::CallText& text_;
  const Starts& starts_;
  const Pattern& pattern_;
  const SweepOptions& options_;
};

}  // namespace tiletune::check
