#include "planner/patterns/fused/vector_function.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "base/arithmetic.h"

namespace tiletune::fused {
namespace {

bool has_result(const Instruction& instruction) {
  using enum Instruction::Kind;
  return instruction.kind != kStore && instruction.kind != kCompare &&
         instruction.kind != kAccumulate;
}

// Until now each result has had the number of its instruction.
void share_registers(VectorFunction& function) {
  std::vector<Instruction>& all = function.instructions;
  std::vector<std::size_t> last_use(all.size());
  for (std::size_t at = 0; at < all.size(); ++at) {
    for (const Holder& source : all[at].from) {
      if (source.kind == Holder::Kind::kOwn) last_use[source.index] = at;
    }
  }
  std::vector<std::size_t> busy_until;
  for (std::size_t at = 0; at < all.size(); ++at) {
    for (Holder& source : all[at].from) {
      if (source.kind == Holder::Kind::kOwn) source.index = all[source.index].to;
    }
    if (!has_result(all[at])) continue;
    const auto is_free = [=](std::size_t until) { return until <= at; };
    all[at].to = u32(std::ranges::find_if(busy_until, is_free) - busy_until.begin());
    if (all[at].to == busy_until.size()) busy_until.emplace_back();
    busy_until[all[at].to] = last_use[at];
  }
  function.own_registers = u32(std::ssize(busy_until));
}

std::uint32_t unroll_within(const VectorFunction& function, std::uint32_t registers) {
  constexpr std::size_t kWithinAnInstruction = 3;
  const std::size_t shared =
      function.fills.size() + function.statistics.size() + kWithinAnInstruction;
  const std::size_t each = function.own_registers + function.reductions.size();
  std::uint32_t unroll = function.over == Over::kGroups ? 1 : kMostUnroll;
  while (unroll != 0 && shared + unroll * each > registers) unroll /= 2;
  return unroll;
}

class FunctionMaker {
  using Action = formula::Action;
  using Kind = Instruction::Kind;

 public:
  FunctionMaker(const Form& form, const StepOf& step_of) : form_(form), step_of_(step_of) {}

  void add(const Step& step, bool is_kept) {
    const formula::Node& node = step.node;
    if (node.place == Place::kGroup && node.action != Action::kReduce) made_.over = Over::kGroups;
    switch (node.action) {
      case Action::kStore:
        return store(port_stream(output(node.index)), in_register(step, 0));
      case Action::kReduce:
        return accumulate(step);
      case Action::kCompute:
        compute(step);
        break;
      case Action::kSelect:
        select(step);
        break;
      case Action::kPartner:
        held_[step.id] =
            issue({node.index != 0 ? Kind::kTurnPairs : Kind::kSwapPairs, {in_register(step, 0)}});
        break;
      case Action::kLoad:
        if (!is_remade(step, form_)) held_[step.id] = load(port_stream(input(node.index)));
        break;
      default:
        break;
    }
    if (step.to.place == Place::kOutput) store(port_stream(step.to), holder_of(step));
    if (is_kept) store({none(), step.id}, holder_of(step));
  }

  VectorFunction finish(std::uint32_t registers) && {
    static std::atomic<std::uint64_t> serials;
    made_.serial = ++serials;
    if (!made_.statistics.empty() || !made_.reductions.empty()) made_.over = Over::kTileByGroups;
    share_registers(made_);
    made_.most_unroll = unroll_within(made_, registers);
    return std::move(made_);
  }

 private:
  Holder issue(Instruction instruction) {
    made_.instructions.push_back(std::move(instruction));
    return {Holder::Kind::kOwn, u32(std::ssize(made_.instructions) - 1)};
  }

  [[nodiscard]] Stream port_stream(Value place) const {
    const Port& port = form_.ports[place.index];
    return {place, 0, port.type, port.role != kWhole && port.role != kPerGroup};
  }
  std::uint32_t add_stream(const Stream& stream) {
    made_.streams.push_back(stream);
    return u32(std::ssize(made_.streams) - 1);
  }
  Holder load(const Stream& stream) { return issue({Kind::kLoad, {}, add_stream(stream)}); }
  void store(Stream stream, Holder from) {
    stream.is_stored = true;
    issue({Kind::kStore, {from}, add_stream(stream)});
  }

  Holder scalar(Value number) {
    if (number.place == Place::kNumber && std::ranges::count(made_.numbers, number.index) == 0)
      made_.numbers.push_back(number.index);
    return {Holder::Kind::kScalar, 0, number};
  }
  Holder fill(Value number) {
    const auto is_same = [&](Value other) {
      return other.place == number.place && other.index == number.index &&
             std::bit_cast<std::uint32_t>(other.number) ==
                 std::bit_cast<std::uint32_t>(number.number);
    };
    const auto index = u32(std::ranges::find_if(made_.fills, is_same) - made_.fills.begin());
    if (index == made_.fills.size()) made_.fills.push_back(scalar(number).scalar);
    return {Holder::Kind::kFill, index};
  }

  Holder holder_of(const Step& step) {
    if (const auto known = held_.find(step.id); known != held_.end()) return known->second;
    const Holder holder = fetch(step);
    return held_[step.id] = holder;
  }
  Holder fetch(const Step& step) {
    if (!is_remade(step, form_)) return load({none(), step.id});
    if (step.node.action == Action::kLoad) return load(port_stream(input(step.node.index)));
    if (step.node.place != Place::kTable) return in_register(step, 0);
    made_.statistics.push_back({none(), step.node.operands[0]});
    return {Holder::Kind::kStatistic, u32(std::ssize(made_.statistics) - 1)};
  }

  Holder in_register(const Step& step, std::size_t operand) {
    return is_number(step.from[operand].place) ? fill(step.from[operand])
                                               : holder_of(step_of_(step.node.operands[operand]));
  }
  Holder second_of(const Step& step) {
    return is_number(step.from[1].place) ? scalar(step.from[1]) : in_register(step, 1);
  }

  void compute(const Step& step) {
    std::vector<Holder> from{in_register(step, 0)};
    if (step.from.size() == 2) from.push_back(second_of(step));
    held_[step.id] = issue(
        {.kind = Kind::kCompute, .from = std::move(from), .arithmetic = step.node.arithmetic});
  }

  void select(const Step& step) {
    std::vector<Holder> compared{in_register(step, 0), second_of(step)};
    std::vector<Holder> choices{in_register(step, 2), in_register(step, 3)};
    issue({.kind = Kind::kCompare, .from = std::move(compared), .relation = step.node.relation});
    held_[step.id] = issue({Kind::kSelect, std::move(choices)});
  }

  void accumulate(const Step& step) {
    const Arithmetic fold = step.node.arithmetic;
    issue({.kind = Kind::kAccumulate,
           .from = {in_register(step, 0)},
           .index = u32(std::ssize(made_.reductions)),
           .arithmetic = fold});
    made_.reductions.push_back({{.place = none(), .node = step.id, .is_stored = true},
                                fold,
                                fill(constant(fold == Arithmetic::kAdd ? 0 : -HUGE_VALF)).index});
  }

  const Form& form_;
  const StepOf& step_of_;
  VectorFunction made_;
  std::map<formula::NodeId, Holder> held_;
};

}  // namespace

std::uint32_t VectorFunction::repeating_ports() const {
  std::uint32_t ports = 0;
  for (const Stream& stream : streams) ports |= stream.may_repeat ? 1U << stream.place.index : 0;
  return ports;
}

// An input with a value for each group has left its slot by the next phase.
bool is_remade(const Step& step, const Form& form) {
  const formula::Node& node = step.node;
  return node.action == formula::Action::kSpread ||
         (node.action == formula::Action::kLoad && node.place == Place::kTile &&
          !is_staged(form.ports[node.index].type));
}

VectorFunction make_function(std::span<const Step* const> steps, const Form& form,
                             std::uint32_t registers, const StepOf& step_of,
                             const std::function<bool(formula::NodeId)>& is_kept) {
  FunctionMaker maker(form, step_of);
  for (const Step* step : steps) maker.add(*step, is_kept(step->id));
  return std::move(maker).finish(registers);
}

}  // namespace tiletune::fused
