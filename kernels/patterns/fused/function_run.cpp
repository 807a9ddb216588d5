// Issues the instructions of a vector function in the order of the source that function_source.cpp
// prints for it.
#include <bit>

#include "kernels/ascendc/reg/reg.h"
#include "kernels/patterns/fused/body.h"
#include "kernels/patterns/fused/sweeps.asc.h"

namespace tiletune::fused {
namespace {

// Calls visit(pointer) with the type of the stream's elements.
template <class Visit>
void as_elements(Type type, std::uint8_t* address, Visit visit) {
  if (type == kF32) return visit(reinterpret_cast<float*>(address));
  if (type == kF16) return visit(reinterpret_cast<half*>(address));
  if (type == kBf16) return visit(reinterpret_cast<bfloat16_t*>(address));
  if (type == kI32) return visit(reinterpret_cast<std::int32_t*>(address));
  if (type == kI8) return visit(reinterpret_cast<std::int8_t*>(address));
  visit(address);
}

// Calls visit(constant) for each flag.
template <class Visit>
void with_both(bool first, bool second, Visit visit) {
  const auto with_first = [&](auto one) {
    second ? visit(one, std::true_type()) : visit(one, std::false_type());
  };
  first ? with_first(std::true_type()) : with_first(std::false_type());
}

constexpr Arithmetic fold_that(bool adds) { return adds ? Arithmetic::kAdd : Arithmetic::kMax; }

// What the printed function is passed, after the sweep's own numbers.
struct Passed {
  struct Walk {
    std::uint8_t* start;
    std::uint32_t line_step;
    std::uint32_t turn_step;
  };

  Passed(const VectorFunction& function, const Sweep& sweep)
      : words{function.serial,  sweep.unroll, sweep.goes_down,  sweep.lines,      sweep.turns,
              sweep.last_turns, sweep.lanes,  sweep.kept_lanes, sweep.line_step()} {
    words.push_back(sweep.turn_step());
    for (const Stream& stream : function.streams) {
      const std::uint32_t port = stream.place.index;
      streams.push_back({stream.is_stored ? sweep.target<std::uint8_t>(stream.place)
                                          : sweep.source<std::uint8_t>(stream.place),
                         stream.may_repeat ? sweep.line_step(port) : sweep.line_step(),
                         stream.may_repeat ? sweep.turn_step(port) : sweep.turn_step()});
      note(streams.back().start);
      words.push_back(std::uint64_t{streams.back().line_step} << 32 | streams.back().turn_step);
    }
    for (const Stream& one : function.statistics)
      note(statistics.emplace_back(sweep.source<float>(one.place)));
    for (const Reduction& one : function.reductions)
      note(results.emplace_back(sweep.target<float>(one.result.place)));
    for (const std::uint32_t index : function.numbers)
      words.push_back(std::bit_cast<std::uint32_t>(sweep.scalar(number(index))));
  }

  void note(const void* address) { words.push_back(reinterpret_cast<std::uintptr_t>(address)); }

  std::vector<std::uint64_t> words;  // by which a timing run knows the call again
  std::vector<Walk> streams;
  std::vector<float*> statistics;
  std::vector<float*> results;
};

class FunctionRun {
  using Kind = Instruction::Kind;

 public:
  FunctionRun(const VectorFunction& function, const Sweep& sweep, const Passed& passed)
      : function_(function),
        sweep_(sweep),
        passed_(passed),
        own_(function.own_registers),
        totals_(function.reductions.size()),
        fills_(function.fills.size()),
        statistics_(function.statistics.size()) {}

  void run() {
    all_ = Reg::CreateMask<float>();
    std::uint32_t kept_lanes = sweep_.kept_lanes, left = sweep_.lanes;
    if (!totals_.empty()) kept_ = Reg::UpdateMask<float>(kept_lanes);
    for (std::size_t i = 0; i < fills_.size(); ++i)
      Reg::Duplicate(fills_[i], sweep_.scalar(function_.fills[i]));
    TILETUNE_LOOP();
    for (line_ = 0; line_ < sweep_.lines; ++line_) {
      if (sweep_.goes_down) mask_ = Reg::UpdateMask<float>(left);
      begin_line();
      take_turns();
      end_line();
    }
  }

 private:
  using Copies = std::array<Vector, kMostUnroll>;

  Mask& whole() { return sweep_.goes_down ? mask_ : all_; }

  void begin_line() {
    for (std::size_t i = 0; i < statistics_.size(); ++i) {
      sweep_.goes_down ? load_statistic<true>(statistics_[i], passed_.statistics[i], line_)
                       : load_statistic<false>(statistics_[i], passed_.statistics[i], line_);
    }
    for (std::size_t i = 0; i < totals_.size(); ++i) {
      for (Vector& total : std::span(totals_[i]).first(sweep_.unroll))
        Reg::Duplicate(total, function_.fills[function_.reductions[i].neutral].number);
    }
  }

  void take_turns() {
    const std::uint32_t unroll = sweep_.unroll, first_left = sweep_.turns * unroll;
    if (unroll > 1) TILETUNE_LOOP();
    for (std::uint32_t turn = 0; turn < sweep_.turns; ++turn) {
      for (const Instruction& instruction : function_.instructions) {
        for (copy_ = 0; copy_ < unroll; ++copy_) issue(instruction, turn * unroll + copy_, whole());
      }
    }
    copy_ = 0;
    std::uint32_t left = sweep_.lanes - first_left * kVectorLanes;
    TILETUNE_LOOP();
    for (std::uint32_t at = first_left; at < first_left + sweep_.last_turns; ++at) {
      if (!sweep_.goes_down) mask_ = Reg::UpdateMask<float>(left);
      for (const Instruction& instruction : function_.instructions) issue(instruction, at, mask_);
    }
  }

  void end_line() {
    for (std::size_t i = 0; i < totals_.size(); ++i) {
      const Reduction& reduction = function_.reductions[i];
      with_both(reduction.fold == Arithmetic::kAdd, sweep_.goes_down, [&](auto adds, auto down) {
        constexpr Arithmetic kFold = fold_that(adds);
        const auto store = sweep_.unroll == 4   ? store_statistic<kFold, down, 4>
                           : sweep_.unroll == 2 ? store_statistic<kFold, down, 2>
                                                : store_statistic<kFold, down, 1>;
        store(passed_.results[i], line_, totals_[i].data(), fills_[reduction.neutral], kept_,
              whole());
      });
    }
  }

  Vector& held(const Holder& x) {
    return x.kind == Holder::Kind::kOwn    ? own_[x.index][copy_]
           : x.kind == Holder::Kind::kFill ? fills_[x.index]
                                           : statistics_[x.index];
  }
  Vector& result(const Instruction& x) { return own_[x.to][copy_]; }

  void issue(const Instruction& x, std::uint32_t at, Mask& mask) {
    switch (x.kind) {
      case Kind::kLoad:
        return at_stream(x.index, at, [&](auto* from) { load_floats(result(x), from, mask); });
      case Kind::kStore:
        return at_stream(x.index, at, [&](auto* to) { store_floats(to, held(x.from[0]), mask); });
      case Kind::kCompute:
        return x.from.back().kind == Holder::Kind::kScalar ? with_scalar(x, mask)
                                                           : compute(x, mask);
      case Kind::kCompare:
        return compare(x, mask);
      case Kind::kSelect:
        return Reg::Select(result(x), held(x.from[0]), held(x.from[1]), holds_[copy_]);
      case Kind::kSwapPairs:
        return swap_lanes<false>(result(x), held(x.from[0]), mask, all_);
      case Kind::kTurnPairs:
        return swap_lanes<true>(result(x), held(x.from[0]), mask, all_);
      case Kind::kAccumulate:
        return add_up(x, mask);
    }
  }

  template <class Visit>
  void at_stream(std::uint32_t stream, std::uint32_t at, Visit visit) {
    const Passed::Walk& walk = passed_.streams[stream];
    as_elements(function_.streams[stream].type, walk.start, [&](auto* start) {
      visit(start + (line_ * walk.line_step + at * walk.turn_step));
    });
  }

  void compute(const Instruction& x, Mask& mask) {
    using enum Arithmetic;
    Vector &to = result(x), &a = held(x.from[0]), &b = held(x.from.back());
    if (x.arithmetic == kAdd) Reg::Add(to, a, b, mask);
    if (x.arithmetic == kSub) Reg::Sub(to, a, b, mask);
    if (x.arithmetic == kMul) Reg::Mul(to, a, b, mask);
    if (x.arithmetic == kDiv) Reg::Div(to, a, b, mask);
    if (x.arithmetic == kMax) Reg::Max(to, a, b, mask);
    if (x.arithmetic == kMin) Reg::Min(to, a, b, mask);
    if (x.arithmetic == kAbs) Reg::Abs(to, a, mask);
    if (x.arithmetic == kExp) Reg::Exp(to, a, mask);
    if (x.arithmetic == kLn) Reg::Ln(to, a, mask);
    if (x.arithmetic == kSqrt) Reg::Sqrt(to, a, mask);
  }

  void with_scalar(const Instruction& x, Mask& mask) {
    using enum Arithmetic;
    Vector &to = result(x), &a = held(x.from[0]);
    const float b = sweep_.scalar(x.from[1].scalar);
    if (x.arithmetic == kAdd) Reg::Adds(to, a, b, mask);
    if (x.arithmetic == kMul) Reg::Muls(to, a, b, mask);
    if (x.arithmetic == kMax) Reg::Maxs(to, a, b, mask);
    if (x.arithmetic == kMin) Reg::Mins(to, a, b, mask);
  }

  void compare(const Instruction& x, Mask& mask) {
    using enum Relation;
    if (x.relation == kLess) compare_by<CMPMODE::LT>(x, mask);
    if (x.relation == kLessOrEqual) compare_by<CMPMODE::LE>(x, mask);
    if (x.relation == kGreater) compare_by<CMPMODE::GT>(x, mask);
    if (x.relation == kGreaterOrEqual) compare_by<CMPMODE::GE>(x, mask);
    if (x.relation == kEqual) compare_by<CMPMODE::EQ>(x, mask);
  }
  template <CMPMODE kMode>
  void compare_by(const Instruction& x, Mask& mask) {
    const Holder& b = x.from[1];
    b.kind == Holder::Kind::kScalar
        ? Reg::Compares<float, kMode>(holds_[copy_], held(x.from[0]), sweep_.scalar(b.scalar), mask)
        : Reg::Compare<float, kMode>(holds_[copy_], held(x.from[0]), held(b), mask);
  }

  // Only a last turn along a row has a mask of its own.
  void add_up(const Instruction& x, Mask& mask) {
    Vector &total = totals_[x.index][copy_],
           &neutral = fills_[function_.reductions[x.index].neutral];
    with_both(x.arithmetic == Arithmetic::kAdd, &mask == &whole(), [&](auto adds, auto is_whole) {
      accumulate_last<fold_that(adds), is_whole>(total, held(x.from[0]), neutral, mask, all_);
    });
  }

  const VectorFunction& function_;
  const Sweep& sweep_;
  const Passed& passed_;
  std::vector<Copies> own_;
  std::vector<Copies> totals_;
  std::vector<Vector> fills_;
  std::vector<Vector> statistics_;
  std::array<Mask, kMostUnroll> holds_;
  Mask all_;
  Mask mask_;
  Mask kept_;
  std::uint16_t line_ = 0;
  std::uint32_t copy_ = 0;
};

}  // namespace

void call_function(const VectorFunction& function, InFloats& machine) {
  static const char kIdentity = 0;
  const Sweep sweep(machine, function.over, function.most_unroll, function.repeating_ports());
  const Passed passed(function, sweep);
  const ascendc::VectorScope scope(
      {&kIdentity, passed.words.data(), static_cast<int>(passed.words.size())}, emu::caller());
  if (scope.must_run()) FunctionRun(function, sweep, passed).run();
}

}  // namespace tiletune::fused
