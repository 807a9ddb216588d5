#include "readers/profiles/chains.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>

#include "base/text.h"
#include "readers/profiles/task_problem.h"

namespace tiletune {
namespace {

struct ChainOp {
  std::string_view names;  // in lower case, and without underscores
  std::string_view call;   // $ is the result so far and @ another operand; empty: it is no work
};

constexpr auto kChainOps = std::to_array<ChainOp>({
    {"cast tocopy convertelementtype npudtypecast view unsafeview reshape squeeze unsqueeze expand "
     "expanddims broadcast broadcastto scalartensor identity fusion split kernel v",
     ""},
    {"add biasadd addn tensoradd", "add($, @)"},
    {"sub subtract", "sub($, @)"},
    {"rsub", "sub(@, $)"},
    {"mul multiply", "mul($, @)"},
    {"div realdiv truediv", "div($, @)"},
    {"floordiv floordivide", "floor_div($, @)"},
    {"floormod remainder", "mod($, @)"},
    {"pow", "pow($, @)"},
    {"maximum clampmin", "max($, @)"},
    {"minimum clampmax", "min($, @)"},
    {"squareddifference", "square(sub($, @))"},
    {"clamp clip clipbyvalue hardtanh", "clamp($, @, @)"},
    {"adds", "add($, 2)"},
    {"subs", "sub($, 2)"},
    {"muls", "mul($, 2)"},
    {"divs", "div($, 3)"},
    {"axpy", "add($, mul(@, 2))"},
    {"less lt", "lt($, @)"},
    {"lessequal le", "le($, @)"},
    {"greater gt", "gt($, @)"},
    {"greaterequal ge", "ge($, @)"},
    {"equal eq", "eq($, @)"},
    {"notequal ne", "ne($, @)"},
    {"logicaland", "and($, @)"},
    {"logicalor", "or($, @)"},
    {"logicalnot", "not($)"},
    {"select where", "where($, @, @)"},
    {"maskedfill", "masked_fill($, @, @)"},
    {"relugrad thresholdbackward", "where(@ > 0, $, 0)"},
    {"leakyrelu", "leaky_relu($)"},
    {"hardsigmoid hsigmoid", "hard_sigmoid($)"},
    {"hardswish hswish", "hard_swish($)"},
    {"swish", "silu($)"},
    {"fastgelu", "quick_gelu($)"},
});
// These are called as they are named.
constexpr std::string_view kUnaryChainOps =
    "neg abs sign square sqrt rsqrt reciprocal exp expm1 log log1p sin cos erf floor ceil round "
    "relu relu6 elu sigmoid tanh silu gelu softplus mish isnan isfinite";

std::optional<std::string> call_named(std::string_view word) {
  const auto is_among = [&](std::string_view names) {
    return std::ranges::count(split(names, " "), word) != 0;
  };
  if (is_among(kUnaryChainOps)) return fmt::format("{}($)", word);
  const auto* known = std::ranges::find_if(kChainOps, is_among, &ChainOp::names);
  return known == kChainOps.end() ? std::nullopt : std::optional<std::string>(known->call);
}

bool is_numeral(unsigned char c) { return std::isdigit(c) != 0; }

// "Relu6Add_1RealDiv" gives relu, 6, add, real and div. A number after a separator only counts.
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words{""};
  bool is_count = false;
  for (unsigned char before = '_'; const unsigned char c : name) {
    is_count = is_numeral(c) && (is_count || std::isalnum(before) == 0);
    if (std::isalnum(c) == 0 || is_numeral(c) != is_numeral(before) ||
        (std::isupper(c) != 0 && std::isupper(before) == 0))
      words.emplace_back();
    if (std::isalnum(c) != 0 && !is_count) words.back() += static_cast<char>(std::tolower(c));
    before = c;
  }
  std::erase(words, "");
  return words;
}

// The paths of nodes follow each other with nothing between, so the first one's root marks where
// each starts: "net/a/mulnet/b/add" gives "mul add".
std::string without_paths(const std::string& joined) {
  const std::size_t slash = joined.find('/', 1);
  if (slash == std::string::npos) return joined;
  const std::string root = joined.substr(0, slash + 1);
  std::string leaves;
  for (std::size_t start = 0; start < joined.size();) {
    const std::size_t next = std::min(joined.find(root, start + root.size()), joined.size());
    const std::string path = joined.substr(start, next - start);
    leaves += path.substr(path.rfind('/') + 1) + ' ';
    start = next;
  }
  return leaves;
}

// The part of the row that lists its ops.
std::optional<std::string> listing_of(const Task& task) {
  if (canonical(task.type) == "automaticbufferfusionop") return without_paths(task.name);
  const bool is_generic = task.type.empty() || task.type == "N/A" || task.type == "AscBackend";
  const std::string text(trim(is_generic ? task.name : task.type));
  for (const std::string_view prefix : {"fusionop_", "fused_", "fusedmul", "autofuse_pointwise_",
                                        "autofused_", "triton_poi_fused_", "triton_unk_fused_"}) {
    if (canonical(text).starts_with(prefix))
      return text.substr(prefix.ends_with('_') ? prefix.size() : std::string_view("fused").size());
  }
  return std::nullopt;
}

std::vector<std::string> calls_in(std::string_view listing) {
  constexpr std::size_t kMostWordsOfAnOp = 4, kMostCharacters = 1024;
  if (listing.size() > kMostCharacters) throw inexact("Name", "it lists too many fused ops");
  const std::vector<std::string> words = words_of_name(listing);
  std::vector<std::string> calls;
  for (std::size_t at = 0; at < words.size();) {
    std::optional<std::string> longest;
    std::size_t taken = 1;
    std::string joined;
    for (std::size_t count = 1; count <= std::min(kMostWordsOfAnOp, words.size() - at); ++count) {
      joined += words[at + count - 1];
      if (auto call = call_named(joined)) {
        longest = std::move(call);
        taken = count;
      }
    }
    if (!longest && !is_numeral(words[at][0])) {
      throw inexact("Type", fmt::format("it fuses '{}', which is no element-wise op that is known",
                                        words[at]));
    }
    if (longest && !longest->empty()) calls.push_back(*longest);
    at += taken;
  }
  if (calls.empty()) throw inexact("Name", "it does not say which ops are fused");
  return calls;
}

// Joins the calls up, and puts the inputs into the order in which the formula uses them.
class Wiring {
 public:
  explicit Wiring(const Task& task) : task_(task) {
    for (std::size_t i = 0; i < task.inputs.size(); ++i) {
      if (!task.inputs[i].is_absent()) unused_.push_back(i);
    }
    if (unused_.empty()) throw inexact("Input Shapes", "it has no input");
    first_ = so_far_ = take(false).value_or("");
  }

  void apply(std::string call) {
    // A mask that is an input chooses between the result so far and something else.
    if (call.starts_with("where($") && !is_truth_) call = "where(@, $, @)";
    const bool takes_mask = call.starts_with("where(@,") || call.starts_with("masked_fill");
    std::string wired;
    for (std::size_t taken = 0; const char c : call) {
      if (c != '@') {
        wired += c == '$' ? so_far_ : std::string(1, c);
        continue;
      }
      // What is not an input is a constant, or x again as in x * sigmoid(x).
      const bool is_gate = call.starts_with("mul(") && follows_function_;
      wired +=
          take(takes_mask && taken == 0).value_or(is_gate ? first_ : std::to_string(taken + 2));
      ++taken;
    }
    follows_function_ = call.ends_with("($)");
    is_truth_ = std::ranges::count(split("lt le gt ge eq ne and or not isnan isfinite", " "),
                                   call.substr(0, call.find('('))) != 0;
    so_far_ = std::move(wired);
  }

  void store_as(const std::string& name) {
    statements_.push_back(fmt::format("{} = {}", name, so_far_));
    so_far_ = name;
  }

  [[nodiscard]] std::string formula() const {
    if (!unused_.empty())
      throw inexact("Input Shapes", "it has more inputs than the ops in its name take");
    return fmt::to_string(fmt::join(statements_, "; "));
  }

  // Each input is named by its place in the row, as in x2.
  [[nodiscard]] std::vector<Task::Operand> inputs_named(
      const std::vector<std::string>& names) const {
    std::vector<Task::Operand> inputs;
    inputs.reserve(names.size());
    for (const std::string& name : names)
      inputs.push_back(task_.inputs[std::stoul(name.substr(1))]);
    return inputs;
  }

 private:
  std::optional<std::string> take(bool is_mask) {
    if (unused_.empty()) return std::nullopt;
    auto next = std::ranges::find_if(unused_, [&](std::size_t i) {
      return (task_.inputs[i].dtype() == DType::kBool) == is_mask;
    });
    if (next == unused_.end()) next = unused_.begin();
    const std::size_t index = *next;
    unused_.erase(next);
    return fmt::format("x{}", index);
  }

  const Task& task_;
  std::deque<std::size_t> unused_;
  std::string first_;
  std::string so_far_;
  bool is_truth_ = false;
  bool follows_function_ = false;
  std::vector<std::string> statements_;
};

}  // namespace

std::optional<WorkloadRow> problem_of_chain(const Task& task) {
  const std::optional<std::string> listing = listing_of(task);
  if (!listing) return std::nullopt;
  const std::vector<std::string> calls = calls_in(*listing);
  if (task.outputs.empty() || task.outputs.size() > calls.size())
    throw inexact("Output Shapes", "it has no result, or more than the ops in its name give");

  // The results are those of the last ops.
  Wiring wiring(task);
  std::vector<std::string> results;
  std::vector<std::string_view> types;
  for (std::size_t left = calls.size(); const std::string& call : calls) {
    wiring.apply(call);
    if (left-- > task.outputs.size()) continue;
    types.emplace_back(name(task.output(results.size()).dtype()));
    results.push_back(task.outputs.size() == 1 ? "y" : fmt::format("y{}", results.size()));
    wiring.store_as(results.back());
  }

  // What ran is one kernel already, so its ops one by one would be too slow a baseline.
  ProfilerType type{task.type, "*", {"stock=fused", fmt::format("to={}", fmt::join(types, ":"))}};
  if (results.size() > 1)
    type.assumed.push_back(fmt::format("results={}", fmt::join(results, ":")));
  type.assumed.push_back("expr=" + wiring.formula());
  const Op& op = find_op("formula");
  Task reordered = task;
  reordered.inputs = wiring.inputs_named(op.planner.input_names({{"expr", wiring.formula()}}));
  WorkloadRow row = problem_of(reordered, op, type);
  row.assumed = {"wiring"};
  return row;
}

}  // namespace tiletune
