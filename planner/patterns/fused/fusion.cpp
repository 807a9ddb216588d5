#include "planner/patterns/fused/fusion.h"

#include <algorithm>

namespace tiletune::fused {
namespace {

using formula::Action;
using formula::NodeId;

// The instructions of one function. Beyond the chip's window, its turns no longer overlap.
constexpr std::size_t kMostOfAPass = 256;
constexpr std::size_t kMostOfAPiece = 20;

class Fuser {
 public:
  Fuser(const Program& program, std::uint32_t registers, std::size_t most_instructions)
      : program_(program), registers_(registers), most_instructions_(most_instructions) {
    made_.needs.unroll = 1;
    for (const Step& step : program.steps) steps_[step.id] = &step;
  }

  Fusion run() && {
    keep_as_they_are(kAtStart);
    for (Phases phase = before_pass(0); phase <= before_pass(program_.form.passes); phase *= 2)
      fuse(phase);
    keep_as_they_are(kAtEnd);
    return std::move(made_);
  }

 private:
  static constexpr std::size_t kAfterwards = SIZE_MAX;

  void keep_as_they_are(Phases phase) {
    for (const Step& step : program_.steps) {
      if (step.due == phase && step.node.place != Place::kBlock)
        made_.stages.push_back({phase, step});
    }
  }

  [[nodiscard]] bool is_on_memory(const formula::Node& node) const {
    return node.action == Action::kMerge || node.action == Action::kTotal ||
           ((node.action == Action::kLoad || node.action == Action::kStore) &&
            is_staged(program_.form.ports[node.index].type));
  }

  void fuse(Phases phase) {
    phase_ = phase;
    work_.clear();
    tiles_.clear();
    std::vector<const Step*> last;
    for (const Step& step : program_.steps) {
      if ((step.due & phase) == 0) continue;
      if (!is_on_memory(step.node)) {
        work_.push_back(&step);
      } else if (step.node.action == Action::kLoad || step.node.action == Action::kMerge) {
        add_step(step);
      } else {
        last.push_back(&step);
      }
    }
    find_last_uses(last);
    if (!work_.empty()) add_functions(0, work_.size());
    for (const Step* step : last) add_step(*step);
  }

  // Of the values that must lie in UB if another function uses them.
  void find_last_uses(const std::vector<const Step*>& on_memory) {
    last_use_.clear();
    for (std::size_t at = 0; at < work_.size(); ++at) {
      for (const NodeId operand : work_[at]->node.operands) {
        if (steps_.contains(operand) && !is_remade(*steps_.at(operand), program_.form))
          last_use_[operand] = at;
      }
    }
    for (const Step* step : on_memory) last_use_[step->node.operands[0]] = kAfterwards;
    for (const Step& step : program_.steps) {
      if (step.due == phase_ && step.node.place != Place::kTable) continue;
      for (const NodeId operand : step.node.operands) {
        if (steps_.contains(operand) && steps_.at(operand)->node.place == Place::kGroup &&
            !is_remade(*steps_.at(operand), program_.form))
          last_use_[operand] = kAfterwards;
      }
    }
  }

  [[nodiscard]] bool is_used_from(NodeId id, std::size_t at) const {
    const auto found = last_use_.find(id);
    return found != last_use_.end() && found->second >= at;
  }

  // What is too much for one function is halved.
  void add_functions(std::size_t first, std::size_t end) {
    VectorFunction function = make_function(
        std::span(work_).subspan(first, end - first), program_.form, registers_,
        [this](NodeId id) -> const Step& { return *steps_.at(id); },
        [&](NodeId id) { return is_used_from(id, end); });
    const std::uint32_t unroll = function.most_unroll;
    if (end - first > 1 && (unroll == 0 || function.instructions.size() > most_instructions_)) {
      add_functions(first, (first + end) / 2);
      return add_functions((first + end) / 2, end);
    }
    if (function.instructions.empty()) return;
    for (Stream& stream : function.streams) {
      if (stream.place.place == Place::kNone) stream.place = home_of(stream.node);
    }
    for (Stream& statistic : function.statistics) statistic.place = home_of(statistic.node);
    for (Reduction& one : function.reductions) one.result.place = home_of(one.result.node);
    std::erase_if(tiles_, [&](const auto& tile) { return !is_used_from(tile.first, end); });
    made_.needs.unroll = std::max(made_.needs.unroll, unroll);
    made_.stages.push_back({phase_, std::move(function)});
  }

  void add_step(Step step) {
    const formula::Node& node = step.node;
    if (node.action == Action::kLoad) {
      step.to = home_of(step.id);
      step.node.must_be_full = true;
    } else {
      step.from = {home_of(node.operands[0])};
    }
    if (node.action == Action::kMerge) {
      step.to = groups_[step.id] = step.from[0];
    } else {
      made_.needs.stages = 1;
      if (node.action != Action::kTotal && program_.form.ports[node.index].type == kBits)
        made_.needs.selects = 1;
    }
    made_.stages.push_back({phase_, std::move(step)});
  }

  // No function writes where it reads, since its loads and stores keep no order.
  Value home_of(NodeId id) {
    if (steps_.at(id)->node.place == Place::kGroup) {
      if (!groups_.contains(id)) groups_[id] = group(made_.needs.groups++);
      return groups_[id];
    }
    if (!tiles_.contains(id)) {
      std::uint32_t index = 0;
      while (std::ranges::any_of(tiles_, [&](const auto& other) { return other.second == index; }))
        ++index;
      tiles_[id] = index;
      made_.needs.tiles = std::max(made_.needs.tiles, index + 1);
    }
    return tile(tiles_[id]);
  }

  const Program& program_;
  std::uint32_t registers_;
  std::size_t most_instructions_;
  Fusion made_;
  std::map<NodeId, const Step*> steps_;
  std::map<NodeId, Value> groups_;

  Phases phase_ = 0;
  std::vector<const Step*> work_;
  std::map<NodeId, std::size_t> last_use_;
  std::map<NodeId, std::uint32_t> tiles_;
};

}  // namespace

std::vector<Fusion> fusions_of(const Program& program, std::uint32_t registers) {
  std::vector<Fusion> all;
  if (program.in_integers || registers == 0) return all;
  for (const std::size_t most : {kMostOfAPass, kMostOfAPiece}) {
    Fusion next = Fuser(program, registers, most).run();
    if (next.needs.tiles > kMostValues ||
        (!all.empty() && next.stages.size() == all.back().stages.size()))
      break;
    all.push_back(std::move(next));
  }
  return all;
}

}  // namespace tiletune::fused
