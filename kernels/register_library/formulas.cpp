// Runs the formulas of kernels/ascendc/lib/math/ on registers. A formula is noted down once, and
// its steps are then the body of the loop.
#include <array>
#include <optional>
#include <vector>

#include "kernels/ascendc/lib/math/formula.h"
#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

namespace math = ascendc::lib::math;
using math::Step;

// The formula works in a temp buffer that does not exist, each of whose blocks stands for a
// register.
class NotedFormula final : math::Recorder {
 public:
  NotedFormula(void (*formula)(math::Work&), bool is_half) {
    const AscendC::LocalTensor<std::uint8_t> blocks(
        emu::UbView{0, kRegisters * emu::kBlockBytes, emu::UbView::kUnpooled});
    const ascendc::lib::Pass pass{0, 8, 8, blocks};
    math::Stream stream(*this);
    math::Work work(stream, pass, pass.slot(kX), pass.slot(kY), is_half);
    formula(work);
  }

  Lanes operator()(const Lanes& x) {
    registers_[kX] = x;
    for (const Line& line : lines_) registers_[line.to] = result_of(line);
    return registers_[kY];
  }

 private:
  static constexpr std::int64_t kRegisters = 10;
  static constexpr std::size_t kX = 8, kY = 9, kNone = 10;

  struct Line {
    Step::Kind kind;
    std::size_t to, first, second;
    float scalar;
    RoundMode mode;
    std::optional<float> addend{};  // of a product
  };

  static std::size_t place_of(const math::Register* named) {
    return named == nullptr ? kNone : named->tensor.view().address / emu::kBlockBytes;
  }

  void note(const math::Register& to, const Step& step) override {
    // A step of Horner's rule is one instruction.
    const bool adds_scalar =
        step.kind == Step::kAdd && step.second == nullptr && place_of(&step.first) == place_of(&to);
    if (adds_scalar && !lines_.empty()) {
      Line& last = lines_.back();
      if (last.kind == Step::kMul && last.to == place_of(&to) && last.second != kNone &&
          !last.addend) {
        last.addend = step.scalar;
        return;
      }
    }
    lines_.push_back({step.kind, place_of(&to), place_of(&step.first), place_of(step.second),
                      step.scalar, step.mode});
  }

  [[nodiscard]] Lanes result_of(const Line& line) const {
    // In the order of Step::Kind.
    constexpr std::array kOps{LaneOp::kAbs, LaneOp::kSqrt, LaneOp::kExp, LaneOp::kLn,
                              LaneOp::kAdd, LaneOp::kSub,  LaneOp::kMul, LaneOp::kDiv,
                              LaneOp::kMin, LaneOp::kMax,  LaneOp::kAnd, LaneOp::kOr};
    const Lanes& a = registers_[line.first];
    const Source b = line.second == kNone ? Source(line.scalar) : Source(registers_[line.second]);
    if (line.addend) return multiply_add(a, b, *line.addend);
    if (line.kind == Step::kRound) return whole(a, line.mode);
    if (line.kind == Step::kFill) return constant(Argument(line.scalar));
    if (line.kind == Step::kAddProduct) return multiply_add(a, b, registers_[line.to]);
    return line.kind <= Step::kLn ? apply(kOps.at(line.kind), a) : apply(kOps.at(line.kind), a, b);
  }

  std::vector<Line> lines_;
  std::array<Lanes, kRegisters> registers_;
};

}  // namespace

void run_formula(const FunctionCall& call) {
  const Argument &y = call.operands[0], &x = call.operands[1];
  NotedFormula formula(call.formula, x.type == DType::kF16);
  in_strips({call.columns},
            [&](const Strip& s) { store(y, s.at, formula(load_floats(x, s.at, s)), s); });
}

}  // namespace tiletune::register_library
