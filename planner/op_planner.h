// What the planner knows about one op. It is all arithmetic: nothing here runs a kernel.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "base/arithmetic.h"
#include "planner/npu/members.h"
#include "planner/problem/parameter.h"
#include "planner/problem/task.h"
#include "planner/search/space.h"

namespace tiletune {

struct SizeRange {
  std::int64_t min_bytes = 0;
  std::int64_t max_bytes = 0;
};

struct TempSizes {
  SizeRange sound;  // sizes at which a kernel really runs
  SizeRange stock;  // the vendor's answer, in 64 bits
  // Temp bytes are live_nodes x the bytes of input worked on at once, plus extra_bytes.
  std::optional<std::int64_t> live_nodes;  // empty: the vendor has no such query for the op
  std::int64_t extra_bytes = 0;
  std::optional<std::int64_t> max_tile_elements;  // within a given budget
  std::vector<std::string> warnings;
};

// Why the vendor's answer or kernel is wrong for a call.
struct Defect {
  std::string status;  // as `plan` prints it, such as unsafe_tail
  std::string cause;
};

// What the vendor's host code answers for one call.
struct StockPlan {
  std::optional<Fields> tiling;
  std::string status;  // "ok", or the name of the defect
  std::vector<std::string> warnings;

  [[nodiscard]] bool sound() const { return status == "ok"; }
};

// What the user has without us.
struct Baseline {
  std::string name;
  std::optional<Candidate> candidate;  // empty if it cannot run
  bool sound = true;                   // as far as arithmetic can tell
  std::vector<std::string> warnings;
  bool may_win = true;     // false: it is known to fail on some data, which a small test might miss
  bool is_forced = false;  // the vendor would not run it for this problem
  // The user's other ways. Subject::baseline() times them, and the fastest sound one is stock.
  std::vector<Baseline> rivals{};

  // Unless it cannot run, is unsound, or is known.
  void add_rival(Baseline rival);
};

// A small problem that shows how an op is asked for. Tests run every tiling of it.
struct Example {
  std::string shape;
  std::string dtype = "f16";
  std::string attrs{};  // with ';' between
};

// All that can be said of an op without a problem. Parsing, checking and `list ops` work from it.
struct OpInfo {
  std::string name;
  std::string summary;
  std::vector<DType> dtypes{DType::kF16, DType::kBf16, DType::kF32};
  std::vector<Parameter> attributes{};
  std::vector<Parameter> knobs{};
  std::string default_device = "ascend910b1";
  bool uses_ub = true;  // and so has a stack, and a call scope
  bool takes_empty_tensors = false;
  bool mixes_dtypes = false;  // otherwise all inputs have one
  std::vector<ProfilerType> profiler_types{};
  std::string library_function{};  // if the op is nothing but a loop around it
  // PyTorch's, ONNX's and CANN's, beside the profiler's types. kernels/op.h says how they match.
  std::vector<std::string> aliases{};
  std::vector<Example> examples{};

  [[nodiscard]] bool runs_on(const Device& device) const { return uses_ub == !device.is_gpu(); }
  // Those that a user can set there.
  [[nodiscard]] std::vector<Parameter> knobs_on(const Device& device) const;
};

class OpPlanner {
 public:
  explicit OpPlanner(OpInfo info) : info_(std::move(info)) {}
  virtual ~OpPlanner() = default;

  [[nodiscard]] const OpInfo& info() const { return info_; }
  [[nodiscard]] const std::string& name() const { return info_.name; }

  // In their order, for shapes and types that are given by name. Empty if they cannot be.
  [[nodiscard]] virtual std::vector<std::string> input_names(const Fields& /*attrs*/) const {
    return {};
  }

  // Fills in what follows from the rest, or throws InputError. The other calls take only problems
  // that have passed.
  virtual void complete(Problem& problem) const = 0;

  // Throws InputError if the vendor has no such call.
  [[nodiscard]] virtual TempSizes temp_sizes(const Problem&, const Device&, Budget) const;

  [[nodiscard]] virtual StockPlan stock_plan(const Problem&, const Device&, Budget) const;
  [[nodiscard]] virtual Baseline baseline(const Problem&, const Device&, Budget) const = 0;
  // It refers to both arguments. Throws InputError if the op has no kernel for this device or size.
  [[nodiscard]] virtual std::unique_ptr<Space> space(const Problem&, const Device&) const = 0;
  // No candidate and no baseline is faster.
  [[nodiscard]] virtual double floor_us(const Problem&, const Device&) const = 0;

  [[nodiscard]] virtual Fields tiling_fields(const Candidate&) const = 0;
  [[nodiscard]] virtual std::vector<UbRegion> ub_map(const Candidate&) const = 0;
  // Of an NPU op's tiling struct.
  [[nodiscard]] virtual std::optional<Members> members(const Candidate&) const {
    return std::nullopt;
  }
  // The rows or groups that a core contributes to. They are independent of each other.
  [[nodiscard]] virtual Range units_of_core(const Candidate&, std::int64_t /*core*/) const {
    return {};
  }

 protected:
  OpInfo info_;
};

// The problem as a user typed it.
struct ProblemText {
  std::string op;
  std::string shape;  // "8x128:128", or by name "x=8x128:y=128"
  std::string dtype;
  std::vector<std::string> attrs{};  // KEY=VALUE, or several with ';' or ',' between them
  std::string scope = "operator";
  std::string l2 = "cold";
};

// Each KEY=VALUE on its own. A piece with no '=' goes on with a list, as in "axes=2,3".
// An `expr` has separators of its own, so it goes on until another attribute of a formula.
std::vector<std::string> assignments_in(const std::vector<std::string>& lists);

// Parses, fills in default attributes and checks. Throws InputError.
Problem make_problem(const OpPlanner& planner, const ProblemText& text);

// Throws InputError if the op does not run there.
void check_device(const OpPlanner& op, const Problem& problem, const Device& device);

// Whether the vendor's high-level library has the op's call for this chip. The second throws
// InputError if not.
bool has_library_call(std::string_view op, const Device& device);
void check_library_call(std::string_view op, const Device& device);

// For tmp-size and plan, which answer for any shape.
void warn_if_beyond_ub(const Device& device, std::int64_t tensor_bytes, std::int64_t temp_bytes,
                       std::vector<std::string>& warnings);

// Takes the candidate as the baseline's, unless it exceeds UB or would take too long to emulate.
void adopt(Baseline& baseline, Candidate candidate, const std::vector<UbRegion>& regions,
           const Device& device);

}  // namespace tiletune
