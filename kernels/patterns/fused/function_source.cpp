// Prints a vector function. It is passed only numbers and pointers into UB, and its loops count a
// uint16_t up from 0 with no branch inside, which makes them the chip's own.
#include <fmt/format.h>

#include <algorithm>

#include "kernels/patterns/fused/spelling.h"

namespace tiletune::fused {
namespace {

constexpr std::string_view kFunction = R"(
template <bool kDown, int... kCopy>
struct {name} {{
  __simd_vf__ static inline void run(
      uint16_t lines, uint16_t turns, uint16_t last_turns, uint32_t lanes, uint32_t kept_lanes,
      uint32_t line_step, uint32_t turn_step{parameters}) {{
    constexpr int kCopies = sizeof...(kCopy);
    Mask all = Reg::CreateMask<float>();
    Mask mask;
    Mask& whole = kDown ? mask : all;
{start}    uint32_t left = lanes;
    TILETUNE_LOOP();
    for (uint16_t line = 0; line < lines; ++line) {{
      if constexpr (kDown) mask = Reg::UpdateMask<float>(left);
{before}{unrolled}      if constexpr (!kDown) left = lanes - turns * kCopies * kVectorLanes;
      TILETUNE_LOOP();
      for (uint16_t turn = 0; turn < last_turns; ++turn) {{
        const uint32_t at = turns * kCopies + turn;
        if constexpr (!kDown) mask = Reg::UpdateMask<float>(left);
{last}      }}
{after}    }}
  }}
}};
)";

constexpr std::string_view kUnrolledTurns = R"(      if constexpr (kCopies > 1) {{
        TILETUNE_LOOP();
        for (uint16_t turn = 0; turn < turns; ++turn) {{
          const uint32_t at = turn * kCopies;
{}        }}
      }}
)";

const char* element_name(const Stream& stream) {
  return spelt(stream.type == kBool ? kU8 : stream.type);
}

std::string scalar_name(Value x) {
  return x.place == Place::kConstant ? literal_of(x.number) : fmt::format("n{}", x.index);
}

// One turn's calls, for each copy or in a last turn.
class TurnSource {
  using Kind = Instruction::Kind;

 public:
  TurnSource(const VectorFunction& function, bool is_last)
      : function_(function),
        is_last_(is_last),
        copy_(is_last ? "0" : "kCopy"),
        mask_(is_last ? "mask" : "whole") {}

  [[nodiscard]] std::string statements() const {
    std::string all;
    for (const Instruction& x : function_.instructions) {
      all += is_last_ ? fmt::format("        {};\n", call(x))
                      : fmt::format("          ({}, ...);\n", call(x));
    }
    return all;
  }

 private:
  [[nodiscard]] std::string held(const Holder& x) const {
    using enum Holder::Kind;
    if (x.kind == kScalar) return scalar_name(x.scalar);
    if (x.kind == kOwn) return fmt::format("r{}[{}]", x.index, copy_);
    return fmt::format("{}{}", x.kind == kFill ? "fill" : "statistic", x.index);
  }

  [[nodiscard]] std::string address(std::uint32_t stream) const {
    const std::string own = function_.streams[stream].may_repeat ? std::to_string(stream) : "";
    return fmt::format("p{0} + (line * line_step{1} + {2} * turn_step{1})", stream, own,
                       is_last_ ? "at" : "(at + kCopy)");
  }

  [[nodiscard]] std::string call(const Instruction& x) const {
    constexpr std::array kModes{"LT", "LE", "GT", "GE", "EQ"};
    std::vector<std::string> operands(x.from.size());
    std::ranges::transform(x.from, operands.begin(), [&](const Holder& one) { return held(one); });
    const std::string from = fmt::to_string(fmt::join(operands, ", "));
    const std::string to = held({Holder::Kind::kOwn, x.to});
    const char* form = !x.from.empty() && x.from.back().kind == Holder::Kind::kScalar ? "s" : "";
    switch (x.kind) {
      case Kind::kLoad:
        return fmt::format("load_floats({}, {}, {})", to, address(x.index), mask_);
      case Kind::kStore:
        return fmt::format("store_floats({}, {}, {})", address(x.index), from, mask_);
      case Kind::kCompute:
        return fmt::format("Reg::{}{}({}, {}, {})", name_of(x.arithmetic), form, to, from, mask_);
      case Kind::kCompare:
        return fmt::format("Reg::Compare{}<float, CMPMODE::{}>(holds[{}], {}, {})", form,
                           kModes.at(static_cast<std::size_t>(x.relation)), copy_, from, mask_);
      case Kind::kSelect:
        return fmt::format("Reg::Select({}, {}, holds[{}])", to, from, copy_);
      case Kind::kSwapPairs:
      case Kind::kTurnPairs:
        return fmt::format("swap_lanes<{}>({}, {}, {}, all)", x.kind == Kind::kTurnPairs, to, from,
                           mask_);
      default:
        if (!is_last_)
          return fmt::format("accumulate<{}>(total{}[kCopy], {}, whole)", spelt(x.arithmetic),
                             x.index, from);
        return fmt::format("accumulate_last<{}, kDown>(total{}[0], {}, fill{}, mask, all)",
                           spelt(x.arithmetic), x.index, from,
                           function_.reductions[x.index].neutral);
    }
  }

  const VectorFunction& function_;
  bool is_last_;
  const char* copy_;
  const char* mask_;
};

struct Argument {
  std::string declaration;
  std::string value;
};

std::vector<Argument> arguments_of(const VectorFunction& function) {
  std::vector<Argument> all;
  const auto add_pointer = [&](const Stream& stream, std::string_view name, std::size_t index) {
    all.push_back({fmt::format("__ubuf__ {}* {}{}", element_name(stream), name, index),
                   fmt::format("sweep.{}<{}>({})", stream.is_stored ? "target" : "source",
                               element_name(stream), spelt(stream.place))});
  };
  for (std::size_t i = 0; i < function.streams.size(); ++i) {
    const Stream& stream = function.streams[i];
    add_pointer(stream, "p", i);
    if (!stream.may_repeat) continue;
    for (const char* step : {"line_step", "turn_step"}) {
      all.push_back({fmt::format("uint32_t {}{}", step, i),
                     fmt::format("sweep.{}({})", step, stream.place.index)});
    }
  }
  for (std::size_t i = 0; i < function.statistics.size(); ++i)
    add_pointer(function.statistics[i], "statistics", i);
  for (std::size_t i = 0; i < function.reductions.size(); ++i)
    add_pointer(function.reductions[i].result, "results", i);
  for (const std::uint32_t index : function.numbers)
    all.push_back(
        {fmt::format("float n{}", index), fmt::format("sweep.scalar(number({}))", index)});
  return all;
}

// The registers, and the values of those that do not change.
std::string start_of(const VectorFunction& function) {
  std::string text;
  if (!function.reductions.empty()) text += "    Mask kept = Reg::UpdateMask<float>(kept_lanes);\n";
  if (std::ranges::count(function.instructions, Instruction::Kind::kCompare, &Instruction::kind) !=
      0)
    text += "    Mask holds[kCopies];\n";
  const auto declare = [&](std::string_view name, std::size_t count, std::string_view extent) {
    for (std::size_t i = 0; i < count; ++i)
      text += fmt::format("{}{}{}{}", i == 0 ? "    Vector " : ", ", name, i, extent);
    if (count != 0) text += ";\n";
  };
  declare("r", function.own_registers, "[kCopies]");
  declare("total", function.reductions.size(), "[kCopies]");
  declare("statistic", function.statistics.size(), "");
  declare("fill", function.fills.size(), "");
  for (std::size_t i = 0; i < function.fills.size(); ++i)
    text += fmt::format("    Reg::Duplicate(fill{}, {});\n", i, scalar_name(function.fills[i]));
  return text;
}

}  // namespace

std::string function_source(const VectorFunction& function, std::string_view name) {
  std::string parameters, before, after;
  for (const Argument& argument : arguments_of(function))
    parameters += ",\n      " + argument.declaration;
  for (std::size_t i = 0; i < function.statistics.size(); ++i)
    before += fmt::format("      load_statistic<kDown>(statistic{0}, statistics{0}, line);\n", i);
  for (std::size_t i = 0; i < function.reductions.size(); ++i) {
    const Reduction& reduction = function.reductions[i];
    before += fmt::format("      (Reg::Duplicate(total{}[kCopy], {}), ...);\n", i,
                          scalar_name(function.fills[reduction.neutral]));
    after += fmt::format(
        "      store_statistic<{0}, kDown, kCopies>(results{1}, line, total{1}, fill{2}, kept, "
        "whole);\n",
        spelt(reduction.fold), i, reduction.neutral);
  }
  const std::string unrolled =
      function.most_unroll == 1
          ? ""
          : fmt::format(kUnrolledTurns, TurnSource(function, false).statements());
  return fmt::format(kFunction, fmt::arg("name", name), fmt::arg("parameters", parameters),
                     fmt::arg("start", start_of(function)), fmt::arg("before", before),
                     fmt::arg("unrolled", unrolled),
                     fmt::arg("last", TurnSource(function, true).statements()),
                     fmt::arg("after", after));
}

std::vector<std::string> function_call(const VectorFunction& function, std::string_view name) {
  constexpr std::array kOver{"Tile", "TileByGroups", "Groups"};
  std::vector<std::string> lines{"{",
                                 fmt::format("  const Sweep sweep(m, Over::k{}, {}, {:#x});",
                                             kOver.at(static_cast<std::size_t>(function.over)),
                                             function.most_unroll, function.repeating_ports()),
                                 fmt::format("  sweep.call<{}, {}>(", name, function.most_unroll)};
  for (const Argument& argument : arguments_of(function))
    lines.push_back(fmt::format("      {},", argument.value));
  lines.back().replace(lines.back().size() - 1, 1, ");");
  lines.emplace_back("}");
  return lines;
}

}  // namespace tiletune::fused
