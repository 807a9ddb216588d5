// A formula as the primitives that the vector unit has. Equal ones are made once, and those of
// constants not at all.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "planner/formula/steps_tiling.h"

namespace tiletune::formula {

using fused::Arithmetic;
using fused::Place;
using fused::Relation;

using NodeId = std::size_t;

enum class Action {
  kConstant,
  kAttribute,
  kCount,  // of the elements of a group
  kLoad,
  kCompute,
  kSelect,   // of its third or fourth operand, by a relation between the first two
  kSpread,   // its operand, in a place that has more lanes
  kPartner,  // the other lane of each pair; with index 1, negated in the first of the two
  kReduce,   // over a tile's part of each group
  kMerge,    // with what other cores have reduced of the same groups
  kTotal,    // over all groups
  kStore,
};

struct Node {
  Action action;
  Place place;
  std::vector<NodeId> operands{};
  Arithmetic arithmetic = Arithmetic::kAdd;
  Relation relation = Relation::kEqual;
  std::uint32_t index = 0;  // of a port or an attribute
  float number = 0;

  bool is_truth = false;      // 0 or 1
  bool must_be_full = false;  // of a load: a broadcast input is spread over the tile
  std::uint32_t level = 0;    // reductions that must come before it, one after the other
};

class Graph {
 public:
  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::optional<float> constant_of(NodeId id) const;

  NodeId constant(float number);
  NodeId attribute(std::uint32_t index);
  NodeId count();
  NodeId load(std::uint32_t port, Place place, bool is_truth);
  NodeId compute(Arithmetic arithmetic, NodeId x);
  NodeId compute(Arithmetic arithmetic, NodeId a, NodeId b);
  NodeId select(Relation relation, NodeId a, NodeId b, NodeId if_so, NodeId if_not);
  NodeId where(NodeId condition, NodeId if_so, NodeId if_not);
  NodeId truth(NodeId x);
  NodeId partner(NodeId x, bool turns);
  NodeId reduce(Arithmetic fold, NodeId x);
  NodeId total(NodeId x);
  // `place` is that of the port's values. The node may not have more lanes.
  NodeId store(std::uint32_t port, Place place, NodeId x);

 private:
  using Key = std::tuple<Action, Place, std::vector<NodeId>, Arithmetic, Relation, std::uint32_t,
                         std::uint32_t>;

  NodeId add(Node node);
  [[nodiscard]] Place widest(const std::vector<NodeId>& operands) const;
  // With a lane of its own for each element.
  NodeId full(NodeId x, Place place);
  // As an instruction with strides can read it.
  NodeId strided(NodeId x, Place place);

  std::vector<Node> nodes_;
  std::map<Key, NodeId> known_;
};

}  // namespace tiletune::formula
