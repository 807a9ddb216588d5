#include "readers/models/onnx/spellings.h"

#include "base/text.h"
#include "planner/formula/syntax.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

// A name that is assigned stands for any of its lines, and any other for one tensor. Sums and
// products match in either order, inputs that a call leaves out may be anything, and casts between
// floats may stand anywhere. Square, Rsqrt and Silu come from curves.cpp.
constexpr std::string_view kSpellings = R"(
  mean = ReduceMean(x)
  mean = GlobalAveragePool(x)
  variance = ReduceMean(Square(x - mean))
  variance = GlobalAveragePool(Square(x - mean))
  variance = Max(0, ReduceMean(Square(x)) - Square(mean))  # Flax
  variance = ReduceMean(Square(x)) - Square(mean)
  rstd = Rsqrt(variance + eps)
  standard = (x - mean) / Sqrt(variance + eps)
  standard = (x - mean) * rstd
  layer_norm = standard * gamma + beta
  layer_norm = x * (rstd * gamma) + (beta - mean * (rstd * gamma))  # Keras
  layer_norm = (x - mean) * (rstd * gamma) + beta
  layer_norm = gamma * (x - mean) / Sqrt(variance + eps) + beta
  layer_norm = standard * gamma
  layer_norm = standard

  power = ReduceMean(Square(x)) + eps
  unit = x * Rsqrt(power)
  unit = x / Sqrt(power)
  rms_norm = unit * gamma
  rms_norm = x * (Rsqrt(power) * gamma)
  rms_norm = unit

  groups = Reshape(InstanceNormalization(Reshape(x)))
  group_norm = groups * gamma + beta
  group_norm = groups

  length = Max(ReduceL2(x), eps)
  l2_norm = x / length
  l2_norm = x / Expand(length)

  shifted = Exp(x - ReduceMax(x))
  softmax = shifted / ReduceSum(shifted)
  softmax = Exp(x) / ReduceSum(Exp(x))
  turned_softmax = Transpose(Softmax(Transpose(x)))
  turned_softmax = Transpose(LogSoftmax(Transpose(x)))

  rotary = x * cos + Concat(Neg(second), first) * sin

  gated = Silu(gate) * value
  gated = Gelu(gate) * value
  gated = FastGelu(gate) * value
)";

using Tree = formula::Expression;

const std::multimap<std::string, Tree>& spellings() {
  static const auto kByName = [] {
    std::multimap<std::string, Tree> all;
    for (formula::Statement& line : formula::parse(kSpellings))
      all.emplace(line.name, std::move(line.value));
    return all;
  }();
  return kByName;
}

void extend(const Tree& tree, Tensor* tensor, Match match, std::vector<Match>& found);

void extend_by_call(const Tree& call, Step& step, Match match, std::vector<Match>& found) {
  const std::size_t count = call.operands.size();
  if (!step.failure.empty() || canonical(step.type) != canonical(call.name) ||
      step.inputs.size() < count)
    return;
  match.chain.insert(&step);
  const bool commutes = is_among(step.type, "Add Mul Max");
  if (commutes && step.inputs.size() != count) return;
  for (std::size_t turn = 0; turn < (commutes ? 2U : 1U); ++turn) {
    std::vector<Match> so_far{match};
    for (std::size_t i = 0; i < count; ++i) {
      for (Match& one : std::exchange(so_far, {}))
        extend(call.operands[i], step.inputs[i ^ turn], std::move(one), so_far);
    }
    found.insert(found.end(), so_far.begin(), so_far.end());
  }
}

void extend_past_casts(const Tree& tree, Tensor* tensor, Match match, std::vector<Match>& found) {
  constexpr int kMostCasts = 2;  // in a row
  std::vector<std::pair<Tensor*, Match>> ends{{tensor, match}};
  while (std::ssize(ends) <= kMostCasts && tensor->maker != nullptr && !tensor->is_constant &&
         is_float_cast(*tensor->maker)) {
    match.chain.insert(tensor->maker);
    tensor = tensor->maker->inputs[0];
    ends.emplace(ends.begin(), tensor, match);
  }
  for (auto& [end, so_far] : ends) {
    if (tree.kind == Tree::Kind::kCall) {
      if (end->maker != nullptr && !end->is_constant)
        extend_by_call(tree, *end->maker, so_far, found);
    } else if (so_far.tensors.emplace(tree.name, end).first->second == end) {
      found.push_back(so_far);
    }
  }
}

void extend(const Tree& tree, Tensor* tensor, Match match, std::vector<Match>& found) {
  if (tensor == nullptr || !tensor->shape) return;
  if (tree.kind == Tree::Kind::kNumber) {
    if (tensor->scalar() == tree.number) found.push_back(std::move(match));
  } else if (tree.kind == Tree::Kind::kName && spellings().contains(tree.name)) {
    for (auto [line, end] = spellings().equal_range(tree.name); line != end; ++line)
      extend(line->second, tensor, match, found);
  } else {
    extend_past_casts(tree, tensor, std::move(match), found);
  }
}

}  // namespace

std::vector<Match> matches_of(const std::string& op, Tensor* result) {
  std::vector<Match> found;
  extend({Tree::Kind::kName, 0, op}, result, {}, found);
  return found;
}

}  // namespace tiletune::net
