#include "planner/formula/expansion.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/embedded.h"
#include "base/text.h"

namespace tiletune::formula {
namespace {

using Operands = std::vector<NodeId>;
// Those of one name differ in their number of operands.
using Functions = std::multimap<std::string, Statement, std::less<>>;

const Functions& written_functions() {
  static const Functions kAll = [] {
    Functions all;
    for (Statement& one : parse(embedded_text("planner/formula/functions.formula")))
      all.emplace(one.name, one);
    return all;
  }();
  return kAll;
}

struct Primitive {
  std::size_t operands;
  std::function<NodeId(Graph&, const Operands&)> make;
  bool reduces = false;
};

const std::map<std::string, Primitive, std::less<>>& primitives() {
  using enum Arithmetic;
  const auto unary = [](Arithmetic what) {
    return Primitive{1, [=](Graph& g, const Operands& x) { return g.compute(what, x[0]); }};
  };
  const auto binary = [](Arithmetic what) {
    return Primitive{2, [=](Graph& g, const Operands& x) { return g.compute(what, x[0], x[1]); }};
  };
  const auto comparison = [](Relation relation) {
    return Primitive{2, [=](Graph& g, const Operands& x) {
                       return g.select(relation, x[0], x[1], g.constant(1), g.constant(0));
                     }};
  };
  const auto reduction = [](Arithmetic fold) {
    return Primitive{1, [=](Graph& g, const Operands& x) { return g.reduce(fold, x[0]); }, true};
  };
  static const std::map<std::string, Primitive, std::less<>> kAll{
      {"add", binary(kAdd)},
      {"sub", binary(kSub)},
      {"mul", binary(kMul)},
      {"div", binary(kDiv)},
      {"max", binary(kMax)},
      {"min", binary(kMin)},
      {"abs", unary(kAbs)},
      {"exp", unary(kExp)},
      {"log", unary(kLn)},
      {"sqrt", unary(kSqrt)},
      {"lt", comparison(Relation::kLess)},
      {"le", comparison(Relation::kLessOrEqual)},
      {"gt", comparison(Relation::kGreater)},
      {"ge", comparison(Relation::kGreaterOrEqual)},
      {"eq", comparison(Relation::kEqual)},
      {"truth", {1, [](Graph& g, const Operands& x) { return g.truth(x[0]); }}},
      {"where", {3, [](Graph& g, const Operands& x) { return g.where(x[0], x[1], x[2]); }}},
      {"sum", reduction(kAdd)},
      {"amax", reduction(kMax)},
      {"count", {1, [](Graph& g, const Operands&) { return g.count(); }, true}},
      {"total", {1, [](Graph& g, const Operands& x) { return g.total(x[0]); }, true}}};
  return kAll;
}

class Expansion {
 public:
  Expansion(std::string_view text, Setting setting, Graph& graph)
      : text_(text), setting_(setting), graph_(graph) {}

  // An error within a written function is reported at `blamed`, where the text calls it.
  NodeId value_of(const Expression& e, const Names& names, std::optional<std::size_t> blamed = {}) {
    const std::size_t at = blamed.value_or(e.at);
    if (e.kind == Expression::Kind::kNumber) return graph_.constant(static_cast<float>(e.number));
    if (e.kind == Expression::Kind::kName) {
      if (const auto known = names.find(e.name); known != names.end()) return known->second;
      return call(e.name, {}, at);
    }
    Operands operands;
    for (const Expression& operand : e.operands)
      operands.push_back(value_of(operand, names, blamed));
    return call(e.name, operands, at);
  }

 private:
  NodeId call(std::string_view name, const Operands& operands, std::size_t at) {
    constexpr std::size_t kMostNodes = 4000;
    if (graph_.size() > kMostNodes) {
      throw error_at(text_, at, fmt::format("it takes more than {} steps", with_commas(kMostNodes)),
                     "Split it into several formulas");
    }
    if (const auto special = special_case(name, operands)) return *special;
    if (const auto found = primitives().find(name); found != primitives().end()) {
      if (found->second.operands != operands.size())
        throw miscounted(text_, at, name, {found->second.operands}, operands.size());
      if (found->second.reduces && !setting_.has_groups)
        throw error_at(text_, at, "a formula works element by element", "Reduce with another op");
      return found->second.make(graph_, operands);
    }
    const Statement& function = written(name, operands.size(), at);
    Names own;
    for (std::size_t i = 0; i < operands.size(); ++i) own[function.parameters[i]] = operands[i];
    return value_of(function.value, own, at);
  }

  std::optional<NodeId> special_case(std::string_view name, const Operands& x) {
    constexpr float kMostMultiplied = 64;
    if (setting_.has_pairs && x.size() == 1 && (name == "partner" || name == "turned"))
      return graph_.partner(x[0], name == "turned");
    if (x.size() != 2) return std::nullopt;
    if (name == "floor_div" && setting_.in_integers)
      return graph_.compute(Arithmetic::kFloorDiv, x[0], x[1]);
    const std::optional<float> exponent = name == "pow" ? graph_.constant_of(x[1]) : std::nullopt;
    if (!exponent || !(std::abs(*exponent) <= kMostMultiplied)) return std::nullopt;
    const float size = std::abs(*exponent);
    if (size != 0.5F && size != std::floor(size)) return std::nullopt;
    const NodeId power = size == 0.5F ? graph_.compute(Arithmetic::kSqrt, x[0])
                                      : multiplied(x[0], static_cast<unsigned>(size));
    return *exponent < 0 ? graph_.compute(Arithmetic::kDiv, graph_.constant(1), power) : power;
  }

  NodeId multiplied(NodeId base, unsigned times) {
    if (times < 2) return times == 0 ? graph_.constant(1) : base;
    const NodeId half = multiplied(base, times / 2);
    const NodeId square = graph_.compute(Arithmetic::kMul, half, half);
    return times % 2 == 0 ? square : graph_.compute(Arithmetic::kMul, square, base);
  }

  [[nodiscard]] const Statement& written(std::string_view name, std::size_t operands,
                                         std::size_t at) const {
    const Functions& all = written_functions();
    const std::string of_integers = fmt::format("_integer_{}", name);
    auto [one, end] =
        all.equal_range(setting_.in_integers && all.contains(of_integers) ? of_integers : name);
    if (one == end) throw unknown(name, at);
    std::set<std::size_t> counts;
    for (; one != end; ++one) {
      if (one->second.parameters.size() == operands) return one->second;
      counts.insert(one->second.parameters.size());
    }
    throw miscounted(text_, at, name, counts, operands);
  }

  [[nodiscard]] InputError unknown(std::string_view name, std::size_t at) const {
    std::vector<std::string> known;
    for (const auto& [one, primitive] : primitives()) known.push_back(one);
    for (const auto& [one, function] : written_functions()) known.push_back(one);
    return error_at(text_, at, fmt::format("'{}' is unknown", name),
                    suggest(name, known, "The manual lists the functions"));
  }

  std::string_view text_;
  Setting setting_;
  Graph& graph_;
};

}  // namespace

void expand(std::string_view text, Setting setting, Names& names, Graph& graph) {
  Expansion expansion(text, setting, graph);
  for (const Statement& statement : parse(text)) {
    if (!statement.parameters.empty())
      throw error_at(text, statement.at, "a formula cannot define a function", "Assign to a name");
    names[statement.name] = expansion.value_of(statement.value, names);
  }
}

}  // namespace tiletune::formula
