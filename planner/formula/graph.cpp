#include "planner/formula/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tiletune::formula {
namespace {

using enum Arithmetic;

float folded(Arithmetic arithmetic, float a, float b) {
  const std::array all{a + b,
                       a - b,
                       a * b,
                       a / b,
                       std::isnan(b) || a < b ? b : a,
                       std::isnan(b) || b < a ? b : a,
                       std::floor(a / b),
                       std::abs(a),
                       std::exp(a),
                       std::log(a),
                       std::sqrt(a)};
  return all.at(static_cast<std::size_t>(arithmetic));
}

Relation mirrored(Relation relation) {
  using enum Relation;
  return std::array{kGreater, kGreaterOrEqual, kLess, kLessOrEqual, kEqual}.at(
      static_cast<std::size_t>(relation));
}

bool has_exact_reciprocal(float number) {
  int exponent = 0;
  return std::abs(std::frexp(number, &exponent)) == 0.5F && std::isnormal(1 / number);
}

}  // namespace

std::optional<float> Graph::constant_of(NodeId id) const {
  return nodes_[id].action == Action::kConstant ? std::optional(nodes_[id].number) : std::nullopt;
}

NodeId Graph::add(Node node) {
  const auto [entry, is_new] =
      known_.try_emplace({node.action, node.place, node.operands, node.arithmetic, node.relation,
                          node.index, std::bit_cast<std::uint32_t>(node.number)},
                         nodes_.size());
  if (!is_new) return entry->second;
  for (const NodeId operand : node.operands)
    node.level = std::max(node.level, nodes_[operand].level);
  if (node.action == Action::kMerge) ++node.level;
  nodes_.push_back(std::move(node));
  return entry->second;
}

Place Graph::widest(const std::vector<NodeId>& operands) const {
  Place place = Place::kNumber;
  for (const NodeId operand : operands) place = std::max(place, nodes_[operand].place);
  return place;
}

NodeId Graph::full(NodeId x, Place place) {
  if (place == Place::kNumber) return x;
  if (nodes_[x].place == place) {
    nodes_[x].must_be_full = true;
    return x;
  }
  const NodeId from = is_number(nodes_[x].place) ? x : strided(x, place);
  return add({.action = Action::kSpread, .place = place, .operands = {from}});
}

NodeId Graph::strided(NodeId x, Place place) {
  if (place == Place::kNumber || nodes_[x].place == place) return x;
  return add({Action::kSpread, is_number(nodes_[x].place) ? Place::kBlock : Place::kTable, {x}});
}

NodeId Graph::constant(float number) {
  return add({.action = Action::kConstant,
              .place = Place::kConstant,
              .number = number,
              .is_truth = number == 0 || number == 1});
}

NodeId Graph::attribute(std::uint32_t index) {
  return add({.action = Action::kAttribute, .place = Place::kNumber, .index = index});
}

NodeId Graph::count() { return add({Action::kCount, Place::kNumber}); }

NodeId Graph::load(std::uint32_t port, Place place, bool is_truth) {
  return add({.action = Action::kLoad, .place = place, .index = port, .is_truth = is_truth});
}

NodeId Graph::compute(Arithmetic arithmetic, NodeId x) {
  if (const auto known = constant_of(x)) return constant(folded(arithmetic, *known, 0));
  return add({Action::kCompute, widest({x}), {x}, arithmetic});
}

NodeId Graph::compute(Arithmetic arithmetic, NodeId a, NodeId b) {
  if (constant_of(a) && constant_of(b))
    return constant(folded(arithmetic, *constant_of(a), *constant_of(b)));
  const Place place = widest({a, b});
  const auto is_lone = [&](NodeId x) {
    return place != Place::kNumber && is_number(nodes_[x].place);
  };
  if (arithmetic == kSub && (is_lone(a) || is_lone(b)))
    return compute(kAdd, a, compute(kMul, b, constant(-1)));
  if (arithmetic == kDiv && constant_of(b) && has_exact_reciprocal(*constant_of(b)))
    return compute(kMul, a, constant(1 / *constant_of(b)));
  const bool commutes = arithmetic != kSub && arithmetic != kDiv && arithmetic != kFloorDiv;
  if (commutes && nodes_[a].place < nodes_[b].place) std::swap(a, b);
  if (arithmetic == kMul && constant_of(b) == 1) return a;
  if (arithmetic == kAdd && constant_of(b) == 0 && std::signbit(nodes_[b].number)) return a;
  const bool keeps_truths = arithmetic == kMul || arithmetic == kMax || arithmetic == kMin;
  const bool is_truth = keeps_truths && nodes_[a].is_truth && nodes_[b].is_truth;
  return add({.action = Action::kCompute,
              .place = place,
              .operands = {strided(a, place), commutes && is_lone(b) ? b : strided(b, place)},
              .arithmetic = arithmetic,
              .is_truth = is_truth});
}

NodeId Graph::select(Relation relation, NodeId a, NodeId b, NodeId if_so, NodeId if_not) {
  if (constant_of(a) && constant_of(b))
    return holds(relation, *constant_of(a), *constant_of(b)) ? if_so : if_not;
  if (nodes_[a].place < nodes_[b].place) return select(mirrored(relation), b, a, if_so, if_not);
  const Place place = widest({a, b, if_so, if_not});
  const auto or_number = [&](NodeId x) { return is_number(nodes_[x].place) ? x : full(x, place); };
  const bool is_truth = nodes_[if_so].is_truth && nodes_[if_not].is_truth;
  // The kernel takes a number for either choice, but not for both.
  const NodeId first = is_number(nodes_[if_not].place) ? full(if_so, place) : or_number(if_so);
  return add({.action = Action::kSelect,
              .place = place,
              .operands = {full(a, place), or_number(b), first, or_number(if_not)},
              .relation = relation,
              .is_truth = is_truth});
}

NodeId Graph::where(NodeId condition, NodeId if_so, NodeId if_not) {
  const auto unspread = [&](NodeId x) {
    while (nodes_[x].action == Action::kSpread) x = nodes_[x].operands[0];
    return x;
  };
  if (const Node choice = nodes_[condition]; choice.action == Action::kSelect) {
    const auto first = constant_of(unspread(choice.operands[2]));
    const auto second = constant_of(choice.operands[3]);
    if (first && second) {
      return select(choice.relation, unspread(choice.operands[0]), unspread(choice.operands[1]),
                    *first != 0 ? if_so : if_not, *second != 0 ? if_so : if_not);
    }
  }
  return select(Relation::kEqual, condition, constant(0), if_not, if_so);
}

NodeId Graph::truth(NodeId x) {
  return nodes_[x].is_truth ? x : where(x, constant(1), constant(0));
}

NodeId Graph::partner(NodeId x, bool turns) {
  return add({.action = Action::kPartner,
              .place = Place::kTile,
              .operands = {full(x, Place::kTile)},
              .index = turns ? 1U : 0U});
}

NodeId Graph::reduce(Arithmetic fold, NodeId x) {
  const bool is_truth = fold == kMax && nodes_[x].is_truth;
  const NodeId partial = add({Action::kReduce, Place::kGroup, {full(x, Place::kTile)}, fold});
  return add({.action = Action::kMerge,
              .place = Place::kGroup,
              .operands = {partial},
              .arithmetic = fold,
              .is_truth = is_truth});
}

NodeId Graph::total(NodeId x) {
  return add({Action::kTotal, Place::kNone, {full(x, Place::kTile)}});
}

NodeId Graph::store(std::uint32_t port, Place place, NodeId x) {
  return add({.action = Action::kStore,
              .place = place,
              .operands = {place == Place::kNone ? x : full(x, place)},
              .index = port});
}

}  // namespace tiletune::formula
