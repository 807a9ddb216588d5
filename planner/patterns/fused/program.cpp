#include "planner/patterns/fused/program.h"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "base/errors.h"

namespace tiletune::fused {
namespace {

using formula::Action;
using formula::Node;
using formula::NodeId;

// Hands out the lowest free index of each place.
class Registers {
 public:
  Value take(Place place) {
    std::set<std::uint32_t>& taken = taken_[place];
    std::uint32_t index = 0;
    while (taken.contains(index)) ++index;
    if (index == kMostValues) {
      throw InputError("expr", fmt::format("it keeps more than {} values at once", kMostValues),
                       "Split it into several formulas");
    }
    taken.insert(index);
    most_[place] = std::max(most_[place], index + 1);
    return {place, index, 0};
  }
  void give_back(Value value) { taken_[value.place].erase(value.index); }
  std::uint32_t most(Place place) { return most_[place]; }

 private:
  std::map<Place, std::set<std::uint32_t>> taken_;
  std::map<Place, std::uint32_t> most_;
};

class Scheduler {
 public:
  Scheduler(const formula::Graph& graph, const Form& form, bool in_integers)
      : graph_(graph), program_{form, {}, in_integers}, facts_(graph.size()) {}

  Program run(const std::vector<NodeId>& stores) && {
    for (const NodeId store : stores) visit(store);
    find_phases();
    std::ranges::stable_sort(order_, {},
                             [&](NodeId id) { return std::countr_zero(facts_[id].due); });
    for (const NodeId store : stores) store_in_place(store);
    for (const NodeId id : order_) emit(id);
    Form& form = program_.form;
    if (!program_.in_integers) {
      form.tiles = registers_.most(Place::kTile);
      form.groups = registers_.most(Place::kGroup);
      form.tables = registers_.most(Place::kTable);
      form.blocks = registers_.most(Place::kBlock);
    }
    return std::move(program_);
  }

 private:
  struct Facts {
    bool is_visited = false;
    std::vector<NodeId> users;
    std::size_t uses_left = 0;
    Phases due = 0;
    Value value = none();
  };

  [[nodiscard]] const Port& port_of(const Node& node) const {
    return program_.form.ports[node.index];
  }

  // The operand with the longer history goes first, which keeps fewer values waiting.
  void visit(NodeId id) {
    if (std::exchange(facts_[id].is_visited, true)) return;
    std::vector<NodeId> operands = graph_[id].operands;
    std::ranges::stable_sort(operands, std::greater{},
                             [&](NodeId x) { return graph_[x].operands.size(); });
    for (const NodeId operand : operands) {
      visit(operand);
      facts_[operand].users.push_back(id);
      ++facts_[operand].uses_left;
    }
    order_.push_back(id);
  }

  void find_phases() {
    std::uint32_t storing_pass = 0;
    std::uint32_t& passes = program_.form.passes = 1;
    for (const NodeId id : order_) {
      const Node& node = graph_[id];
      if (node.action == Action::kTotal ||
          (node.action == Action::kStore && node.place == Place::kTile))
        storing_pass = std::max(storing_pass, node.level);
      passes = std::max({passes, storing_pass + 1, node.level});
    }
    if (passes > kMostPasses) throw std::logic_error("a formula has too many reductions in a row");
    for (auto id = order_.rbegin(); id != order_.rend(); ++id)
      facts_[*id].due = phases_of(*id, storing_pass);
  }

  [[nodiscard]] Phases phases_of(NodeId id, std::uint32_t storing_pass) const {
    const Node& node = graph_[id];
    if (node.action == Action::kReduce) return in_pass(node.level);
    if (node.action == Action::kTotal) return in_pass(storing_pass);
    if (node.action == Action::kStore) {
      return node.place == Place::kTile    ? in_pass(storing_pass)
             : node.place == Place::kGroup ? before_pass(program_.form.passes)
                                           : kAtEnd;
    }
    if (node.place <= Place::kBlock) return kAtStart;
    if (node.place != Place::kTile) return before_pass(node.level);
    Phases due = 0;
    for (const NodeId user : facts_[id].users) due |= facts_[user].due;
    return due;
  }

  // A result of f32 is worked out where it is stored from, unless another pass needs it too.
  void store_in_place(NodeId id) {
    const Node& store = graph_[id];
    Facts& result = facts_[store.operands[0]];
    if (store.place == Place::kTile && port_of(store).type == kF32 &&
        result.due == facts_[id].due && graph_[store.operands[0]].action != Action::kLoad &&
        result.value.place == Place::kNone)
      result.value = output(store.index);
  }

  // Other phases run again and again, so what they read must last. A vector function reads what a
  // table or a block stands for.
  void release(NodeId id) {
    Facts& facts = facts_[id];
    const auto is_alongside = [&](NodeId user) {
      const Place place = graph_[user].place;
      return facts_[user].due == facts.due && place != Place::kTable && place != Place::kBlock;
    };
    if (--facts.uses_left == 0 &&
        (graph_[id].place == Place::kTile || std::ranges::all_of(facts.users, is_alongside)))
      registers_.give_back(facts.value);
  }

  [[nodiscard]] Value place_for(const Step& step) {
    const Node& node = step.node;
    if (node.action == Action::kStore || node.action == Action::kTotal) return none();
    if (node.action == Action::kMerge) return step.from[0];
    const bool stays = node.action == Action::kLoad && node.place == Place::kTile &&
                       port_of(node).type == kF32 &&
                       (!node.must_be_full || port_of(node).role == kWhole);
    return stays ? input(node.index) : registers_.take(node.place);
  }

  [[nodiscard]] bool needs_spare(const Node& node) const {
    return (node.action == Action::kLoad || node.action == Action::kStore) &&
           node.place > Place::kNumber && bits_of(port_of(node).type) == 8 && !program_.in_integers;
  }

  void note(Step& step) {
    Form& form = program_.form;
    Node& node = step.node;
    if (node.action == Action::kLoad || node.action == Action::kStore)
      form.ports[node.index].due = step.due;
    if (node.action == Action::kMerge) node.index = form.reductions++;
    const bool selects = node.action == Action::kSelect ||
                         ((node.action == Action::kLoad || node.action == Action::kStore) &&
                          port_of(node).type == kBits);
    if (node.action == Action::kPartner) form.pairs = 1;
    if (selects && node.place != Place::kNumber && !program_.in_integers) form.selects = 1;
    // The scalar unit has no such functions, so a number goes through a block.
    if (node.action == Action::kCompute && node.place == Place::kNumber &&
        node.arithmetic >= Arithmetic::kExp) {
      step.spare = registers_.take(Place::kBlock);
      registers_.give_back(step.spare);
    }
  }

  void emit(NodeId id) {
    Facts& facts = facts_[id];
    Step step{.node = graph_[id], .due = facts.due, .id = id};
    if (step.node.action == Action::kConstant) {
      facts.value = constant(step.node.number);
      return;
    }
    for (const NodeId operand : step.node.operands) step.from.push_back(facts_[operand].value);
    if (needs_spare(step.node)) step.spare = registers_.take(step.node.place);
    // Gather cannot work in place.
    if (step.node.action == Action::kPartner && facts.value.place == Place::kNone)
      facts.value = place_for(step);
    if (step.node.action != Action::kMerge) {
      for (const NodeId operand : step.node.operands) release(operand);
    }
    if (step.node.action == Action::kTotal) {
      step.node.index = program_.form.totals++;
      facts.value = {Place::kNone, step.node.index, 0};
    } else if (facts.value.place == Place::kNone) {
      facts.value = place_for(step);
    }
    step.to = facts.value;
    registers_.give_back(step.spare);
    note(step);
    const bool is_there = step.node.action == Action::kStore &&
                          step.from[0].place == Place::kOutput &&
                          step.from[0].index == step.node.index;
    if (!is_there) program_.steps.push_back(std::move(step));
  }

  const formula::Graph& graph_;
  Program program_;
  std::vector<Facts> facts_;
  std::vector<NodeId> order_;
  Registers registers_;
};

}  // namespace

Program schedule(const formula::Graph& graph, const std::vector<NodeId>& stores, const Form& form,
                 bool in_integers) {
  return Scheduler(graph, form, in_integers).run(stores);
}

}  // namespace tiletune::fused
