#include "tests/accuracy/work.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "tests/accuracy/folding.h"

namespace tiletune::accuracy {

// The last address of each kind of step on each tensor.
struct Cursors {
  explicit Cursors(std::span<const Range> tensors) {
    for (const Range& tensor : tensors) loads.push_back(tensor.begin);
    stores = fetches = loads;
  }

  std::vector<std::int64_t> loads, stores, fetches;
};

namespace {

namespace step = emu::step;
using emu::Pipe;

constexpr std::array<std::string_view, 11> kScalarWords{
    "call", "counted", "sync", "pipe", "buffer", "queue", "deep", "read", "write", "sqrt", "flush"};

class Speller {
 public:
  explicit Speller(std::span<const Range> tensors) : last_(tensors) {}

  std::string operator()(step::Scalar work) const {
    return std::string(kScalarWords.at(static_cast<std::size_t>(work)));
  }
  std::string operator()(const step::Arithmetic& work) const {
    return word("ops", {work.operations, work.divisions, work.blocks});
  }
  std::string operator()(const step::Vector& work) const {
    if (work.is_function) return word("function", {work.body_cycles, work.follows});
    return word(fmt::format("{}{}", name(work.cost), work.is_narrow ? "16" : ""),
                {work.body_cycles, work.follows});
  }
  std::string operator()(const step::Load& work) {
    return transfer(work.bypasses_l2 ? "load_past_l2" : "load", work.tensor, work.bursts,
                    last_.loads, work.pieces);
  }
  std::string operator()(const step::Store& work) {
    return transfer(work.is_atomic ? "atomic" : "store", work.tensor, work.bursts, last_.stores);
  }
  std::string operator()(const step::Fetch& work) {
    const std::int64_t last = std::exchange(last_.fetches[work.tensor], work.address);
    return word("fetch", {i64(work.tensor), work.address - last, work.bypasses_cache ? 1 : 0});
  }
  std::string operator()(step::Set work) const { return flag("set", work.event, work.id); }
  std::string operator()(step::Wait work) const { return flag("wait", work.event, work.id); }
  std::string operator()(step::Order work) const { return flag("order", work.event, 0); }
  std::string operator()(step::Drain work) const { return word("drain", {number_of(work.pipe)}); }
  std::string operator()(step::Meet /*work*/) const { return "meet"; }

 private:
  static std::int64_t number_of(Pipe pipe) { return static_cast<std::int64_t>(pipe); }

  // Zeros at the end are left out.
  static std::string word(std::string_view name, std::vector<std::int64_t> figures) {
    while (!figures.empty() && figures.back() == 0) figures.pop_back();
    return fmt::format("{}{}{}", name, figures.empty() ? "" : ":", fmt::join(figures, ","));
  }
  static std::string flag(std::string_view name, emu::Event event, int id) {
    return word(name, {number_of(event.from), number_of(event.to), id});
  }
  static std::string transfer(std::string_view name, std::size_t tensor,
                              const emu::GmBursts& bursts, std::vector<std::int64_t>& last,
                              std::int64_t pieces = 0) {
    const std::int64_t offset = bursts.address - std::exchange(last[tensor], bursts.address);
    return word(name, {i64(tensor), offset, bursts.bytes, bursts.count - 1,
                       bursts.count == 1 ? 0 : bursts.pitch_bytes - bursts.bytes, pieces});
  }

  Cursors last_;
};

emu::Step step_of(std::string_view word) {
  const std::vector<std::string_view> parts = split(word, ":,");
  std::array<std::int64_t, 6> figures{};
  for (std::size_t i = 1; i < parts.size(); ++i) figures.at(i - 1) = to_integer(parts[i]).value();
  const auto [a, b, c, d, e, pieces] = figures;
  const std::string_view kind = parts[0];
  const auto tensor = static_cast<std::size_t>(a);
  const emu::GmBursts bursts{b, d + 1, c, c + e};
  const emu::Event event{static_cast<Pipe>(a), static_cast<Pipe>(b)};
  if (const auto* at = std::ranges::find(kScalarWords, kind); at != kScalarWords.end())
    return static_cast<step::Scalar>(at - kScalarWords.begin());
  if (kind == "ops") return step::Arithmetic{a, b, c};
  if (kind.starts_with("load")) return step::Load{tensor, bursts, kind != "load", pieces};
  if (kind == "store" || kind == "atomic") return step::Store{tensor, bursts, kind == "atomic"};
  if (kind == "fetch") return step::Fetch{tensor, b, c != 0};
  if (kind == "set") return step::Set{event, static_cast<int>(c)};
  if (kind == "wait") return step::Wait{event, static_cast<int>(c)};
  if (kind == "order") return step::Order{event};
  if (kind == "drain") return step::Drain{event.from};
  if (kind == "meet") return step::Meet{};
  if (kind == "function")
    return step::Vector{.follows = static_cast<int>(b), .body_cycles = a, .is_function = true};
  const bool is_narrow = kind.ends_with("16");
  for (int i = 0; i < static_cast<int>(CostClass::kCount); ++i) {
    const auto cost = static_cast<CostClass>(i);
    if (kind.substr(0, kind.size() - (is_narrow ? 2 : 0)) == name(cost))
      return step::Vector{cost, is_narrow, static_cast<int>(b), a, 0};
  }
  throw std::runtime_error(fmt::format("'{}' is no step", word));
}

}  // namespace

std::string described(const emu::Journal& journal) {
  Speller speller(journal.tensors);
  Folder folder;
  for (const emu::Step& one : journal.steps) folder.add(std::visit(speller, one));
  return folder.folded();
}

Work::Work(std::string_view description) {
  std::vector<std::size_t> open;
  for (const std::string_view word : split(description, " \n")) {
    if (word.ends_with("*(")) {
      open.push_back(items_.size());
      items_.push_back({{}, to_integer(word.substr(0, word.size() - 2)).value()});
    } else if (word == ")") {
      items_[open.at(open.size() - 1)].end = items_.size();
      open.pop_back();
    } else if (!word.empty()) {
      items_.push_back({step_of(word)});
    }
  }
  if (!open.empty()) throw std::runtime_error("a loop is not closed");
}

class Work::Replay {
 public:
  Replay(std::span<const Item> items, emu::CoreClock& clock, std::span<const Range> tensors)
      : items_(items), clock_(clock), last_(tensors) {}

  void run(std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end;) {
      const Item& item = items_[at++];
      if (item.turns == 0) {
        std::visit([&](const auto& work) { clock_.take(placed(work), {}); }, item.step);
        continue;
      }
      for (std::int64_t turn = 0; turn < item.turns; ++turn) run(at, item.end);
      at = item.end;
    }
  }

 private:
  template <class Kind>
  static const Kind& placed(const Kind& work) {
    return work;
  }
  step::Load placed(step::Load work) {
    work.bursts.address = last_.loads.at(work.tensor) += work.bursts.address;
    return work;
  }
  step::Store placed(step::Store work) {
    work.bursts.address = last_.stores.at(work.tensor) += work.bursts.address;
    return work;
  }
  step::Fetch placed(step::Fetch work) {
    work.address = last_.fetches.at(work.tensor) += work.address;
    return work;
  }

  std::span<const Item> items_;
  emu::CoreClock& clock_;
  Cursors last_;
};

void Work::replay(emu::CoreClock& clock, std::span<const Range> tensors) const {
  Replay(items_, clock, tensors).run(0, items_.size());
}

}  // namespace tiletune::accuracy
