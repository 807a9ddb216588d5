#include "kernels/patterns/fused/body.h"
#include "kernels/patterns/fused/fused.asc.h"

namespace tiletune::fused {
namespace {

using formula::Action;

template <class T>
using Is = std::type_identity<T>;

// Calls visit(Is<T>) for the type of a tensor that the machine takes.
template <bool kInFloats, class Visit>
void with_type(Type type, Visit visit) {
  if constexpr (kInFloats) {
    if (type == kF32) return visit(Is<float>());
    if (type == kF16) return visit(Is<half>());
    if (type == kBf16) return visit(Is<bfloat16_t>());
  }
  if (type == kI8) return visit(Is<int8_t>());
  if (type == kU8) return visit(Is<uint8_t>());
  if (type == kI32) return visit(Is<int32_t>());
  if (type == kI64) return visit(Is<int64_t>());
  visit(Is<Truth>());
}

// Calls visit(constant) if it is one of these.
template <Arithmetic... kChoices, class Visit>
void with_one_of(Arithmetic arithmetic, Visit visit) {
  ((arithmetic == kChoices ? visit(std::integral_constant<Arithmetic, kChoices>()) : void()), ...);
}

template <class Machine>
class StepCalls {
  static constexpr bool kInFloats = std::is_same_v<Machine, InFloats>;
  using enum Arithmetic;

 public:
  explicit StepCalls(const Plan& plan) : plan_(plan), program_(plan.program) {}

  void operator()(Machine& m) const {
    if constexpr (kInFloats) {
      if (const Fuse fuse = m.scene().t.fuse; fuse != kOnMemory)
        return call_stages(m, plan_.fusions[fuse - kWholePasses]);
    }
    for (const Step& step : program_.steps) {
      if (m.is_due(step.due)) call(m, step);
    }
  }

 private:
  void call_stages(InFloats& m, const Fusion& fusion) const {
    for (const Stage& stage : fusion.stages) {
      if (!m.is_due(stage.due)) continue;
      const auto* function = std::get_if<VectorFunction>(&stage.work);
      function != nullptr ? call_function(*function, m) : call(m, std::get<Step>(stage.work));
    }
  }

  void call(Machine& m, const Step& s) const {
    switch (s.node.action) {
      case Action::kAttribute:
        return m.attribute(s.to, s.node.index);
      case Action::kLoad:
        return load(m, s);
      case Action::kStore:
        return store(m, s);
      case Action::kCompute:
        return compute(m, s);
      case Action::kSelect:
        return m.select(s.to, s.node.relation, s.from[0], s.from[1], s.from[2], s.from[3]);
      case Action::kSpread:
        return m.spread(s.to, s.from[0]);
      default:
        if constexpr (kInFloats) only_in_floats(m, s);
    }
  }

  void load(Machine& m, const Step& s) const {
    const std::uint32_t port = s.node.index;
    const Type type = program_.form.ports[port].type;
    if (type == kIndex) return m.template load<Index>(s.to, port, s.node.must_be_full);
    if constexpr (kInFloats) {
      if (type == kBits) return m.template load<Bit>(s.to, port, s.node.must_be_full);
    }
    with_type<kInFloats>(type, [&]<class T>(Is<T>) {
      if (s.to.place == Place::kNumber) return m.template load_number<T>(s.to, port);
      m.template load<T>(s.to, port, s.node.must_be_full, s.spare);
    });
  }

  void store(Machine& m, const Step& s) const {
    const std::uint32_t port = s.node.index;
    if (program_.form.ports[port].type == kBits) return m.template store<Bit>(port, s.from[0]);
    with_type<kInFloats>(program_.form.ports[port].type, [&]<class T>(Is<T>) {
      if constexpr (std::is_same_v<T, float> || sizeof(T) == 2) {
        if (s.due == kAtEnd) return store_total<T>(m.scene(), s.from[0].index, port);
      }
      m.template store<T>(port, s.from[0], s.spare);
    });
  }

  static void compute(Machine& m, const Step& s) {
    const auto unary = [&](auto op) { m.template compute<op()>(s.to, s.from[0], s.spare); };
    const auto binary = [&](auto op) { m.template combine<op()>(s.to, s.from[0], s.from[1]); };
    with_one_of<kAdd, kSub, kMul, kMax, kMin>(s.node.arithmetic, binary);
    with_one_of<kInFloats ? kDiv : kFloorDiv>(s.node.arithmetic, binary);
    with_one_of<kAbs>(s.node.arithmetic, unary);
    if constexpr (kInFloats) with_one_of<kExp, kLn, kSqrt>(s.node.arithmetic, unary);
  }

  static void only_in_floats(InFloats& m, const Step& s) {
    if (s.node.action == Action::kPartner) return m.partner(s.to, s.from[0], s.node.index != 0);
    if (s.node.action == Action::kCount) return m.count(s.to);
    if (s.node.action == Action::kTotal) return m.add_to_total(s.node.index, s.from[0]);
    with_one_of<kAdd, kMax>(s.node.arithmetic, [&](auto op) {
      s.node.action == Action::kReduce ? m.reduce<op()>(s.to, s.from[0])
                                       : m.merge<op()>(s.to, s.node.index);
    });
  }

  const Plan& plan_;
  const Program& program_;
};

}  // namespace

void call_steps(const Plan& plan, InFloats& machine) { StepCalls<InFloats>{plan}(machine); }

void run_program(const Plan& plan, std::span<std::uint8_t* const> arguments, const Tiling& tiling) {
  plan.program.in_integers
      ? run<InIntegers>(StepCalls<InIntegers>(plan), arguments.data(), arguments.back(), tiling)
      : run<InFloats>(StepCalls<InFloats>(plan), arguments.data(), arguments.back(), tiling);
}

}  // namespace tiletune::fused
