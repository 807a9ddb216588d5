#include "readers/draft/kernel/tensor_sizes.h"

#include <fmt/format.h>

#include "base/arithmetic.h"
#include "base/text.h"

namespace tiletune::draft {
namespace {

constexpr const char* kCleared = "it is a guess that the host clears it";

bool is_unsized(const Argument& argument) { return argument.has_role("input"); }

DType dtype_of(const Argument& tensor) {
  return parse_dtype(tensor.keys["dtype"].get<std::string>());
}

bool has_seen_all(const Trial& probe) {
  return probe.is_finished && probe.fault != emu::FaultCode::kBounds;
}

bool holds_flags(const Argument& argument) {
  return has_word(argument.name(), "sync flag flags bar barrier");
}

// Zeros cost no memory, so those tensors can be far larger. But as lengths they would leave nothing
// to do, and as factors they may be refused.
enum class Ones { kNowhere, kInWholeNumbers, kEverywhere };

Draft with_large_tensors(const Sketch& sketch, const Scale& scale, Ones ones) {
  constexpr std::int64_t kLargeBytes = std::int64_t{1} << 28;
  Draft large = sketch.draft;
  for (std::size_t i = 0; i < large.arguments.size(); ++i) {
    Argument& argument = large.arguments[i];
    if (argument.has_role("workspace"))
      argument.keys.update({{"bytes", kLargeBytes}, {"zeroed", true}});
    if (!is_unsized(argument)) continue;
    const DType dtype = dtype_of(argument);
    const std::int64_t least = sketch.allocated_bytes[i].value_or(0) / size_bytes(dtype);
    if (ones == Ones::kNowhere || (is_float(dtype) && ones != Ones::kEverywhere) ||
        holds_flags(argument)) {
      argument.keys.erase("range");
      argument.keys.update(
          {{"role", "output"},
           {"shape", Json::array({std::max(least, kLargeBytes / size_bytes(dtype))})},
           {"zeroed", true}});
    } else {
      argument.keys.update(
          {{"role", "inout"},
           {"shape",
            Json::array({std::max(least, std::max<std::int64_t>(scale.n, 1 << 16)) + 4096})},
           {"range", {1, 1}}});
    }
  }
  large.other_keys.push_back({"time_limit", 5});
  return large;
}

class TensorSizer {
 public:
  TensorSizer(const Trial& probe, const Scale& scale, const user::Sources& sources, bool has_n)
      : probe_(probe),
        scale_(scale),
        adds_atomically_(sources.mention("SetAtomicAdd")),
        has_n_(has_n) {}

  void size(Argument& argument, std::size_t index, std::optional<std::int64_t> allocated_bytes,
            bool is_last_tensor) const {
    const user::Footprint touched =
        index < probe_.footprints.size() ? probe_.footprints[index] : user::Footprint{};
    const std::int64_t touched_bytes = std::max(touched.read_end_bytes, touched.written_end_bytes);
    if (argument.has_role("workspace")) {
      argument.keys["bytes"] = touched_bytes;
      return;
    }
    const std::int64_t element_bytes = size_bytes(dtype_of(argument));
    const bool is_whole = has_seen_all(probe_) && touched_bytes != 0;
    const std::int64_t count = allocated_bytes ? ceil_div(*allocated_bytes, element_bytes)
                               : is_whole
                                   ? ceil_div(touched_bytes, element_bytes)
                                   : std::max(scale_.n, ceil_div(touched_bytes, element_bytes));
    argument.keys["shape"] = Json::array({has_n_ && count == scale_.n ? Json("n") : Json(count)});
    if (touched_bytes == 0) {
      // A barrier's words leave no footprint.
      if (holds_flags(argument)) argument.keys.update({{"role", "output"}, {"zeroed", true}});
      if (!has_seen_all(probe_) &&
          (is_last_tensor || has_word(argument.name(), "out output dst result")))
        argument.keys["role"] = "output";
      return argument.add_doubt(
          fmt::format("the trial did not touch it, so its role {}",
                      allocated_bytes ? "is a guess" : "and size are guesses"));
    }
    if (!allocated_bytes && !is_whole) argument.add_doubt("the size is a guess");
    set_role(argument, touched, count * element_bytes);
  }

 private:
  void set_role(Argument& tensor, const user::Footprint& touched, std::int64_t bytes) const {
    if (touched.written_end_bytes == 0) return;
    const bool is_partial = has_seen_all(probe_) && touched.written_bytes < bytes;
    const bool is_cleared =
        touched.read_end_bytes != 0 && (adds_atomically_ || holds_flags(tensor));
    tensor.keys["role"] =
        is_cleared || (touched.read_end_bytes == 0 && !is_partial) ? "output" : "inout";
    if (tensor.has_role("output")) tensor.keys.erase("range");
    if (is_cleared) {
      tensor.keys["zeroed"] = true;
      tensor.add_doubt(kCleared);
    } else if (is_partial && touched.read_end_bytes == 0) {
      tensor.add_doubt(fmt::format("it is inout since the kernel writes only {} of its {} bytes",
                                   touched.written_bytes, bytes));
    }
  }

  const Trial& probe_;
  const Scale& scale_;
  bool adds_atomically_;
  bool has_n_;
};

Trial probe_with_large_tensors(const Sketch& sketch, const Scale& scale, const Trials& trials) {
  Trial first = trials.probe(with_large_tensors(sketch, scale, Ones::kInWholeNumbers));
  if (has_seen_all(first) || first.is_hopeless() || first.hung()) return first;
  const Ones ones = first.fault == emu::FaultCode::kBounds ? Ones::kNowhere : Ones::kEverywhere;
  Trial second = trials.probe(with_large_tensors(sketch, scale, ones));
  return has_seen_all(second) ? second : first;
}

// Returns the trial of the draft as it leaves it.
Trial with_cleared_workspace(Draft& draft, const Trial& failed, const Trials& trials) {
  Draft other = draft;
  const auto workspace = std::ranges::find_if(
      other.arguments, [](const Argument& one) { return one.has_role("workspace"); });
  if (workspace == other.arguments.end() || workspace->keys["bytes"] == 0) return failed;
  workspace->keys["zeroed"] = true;
  workspace->add_doubt(kCleared);
  Trial trial = trials.settle(other);
  if (!trial.is_clean()) return failed;
  draft = std::move(other);
  return trial;
}

}  // namespace

Trial size_and_settle(Sketch& sketch, const Scale& scale, const user::Sources& sources,
                      const Trials& trials) {
  const Trial probe = probe_with_large_tensors(sketch, scale, trials);
  Draft& draft = sketch.draft;
  std::size_t last_tensor = 0;
  for (std::size_t i = 0; i < draft.arguments.size(); ++i) {
    if (is_unsized(draft.arguments[i])) last_tensor = i;
  }
  const TensorSizer sizer(probe, scale, sources, draft.constants.contains("n"));
  for (std::size_t i = 0; i < draft.arguments.size(); ++i) {
    Argument& argument = draft.arguments[i];
    if (is_unsized(argument) || argument.has_role("workspace"))
      sizer.size(argument, i, sketch.allocated_bytes[i], i == last_tensor);
  }
  if (probe.is_hopeless() || probe.hung()) {
    draft.failure = probe.failure;
    return probe;
  }
  draft.origins.emplace_back(
      "Roles are from what it touched in a trial. Shapes are flat, and as large as the host code "
      "allocates, or else as the trial needed.");
  Trial trial = trials.settle(draft);
  if (probe.is_clean() && !trial.is_clean()) trial = with_cleared_workspace(draft, trial, trials);
  if (trial.is_clean() && trial.results.empty())
    draft.failure = trial.failure = "with these values the kernel writes no tensor";
  return trial;
}

}  // namespace tiletune::draft
