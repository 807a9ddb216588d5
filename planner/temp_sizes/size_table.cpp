#include "planner/temp_sizes/size_table.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/embedded.h"
#include "base/errors.h"
#include "base/expression.h"
#include "base/text.h"
#include "planner/search/axes.h"

namespace tiletune {
namespace {

// Names with their values, to which each formula adds one.
class Sheet {
 public:
  explicit Sheet(std::string field) : field_(std::move(field)) {}

  void set(std::string name, std::int64_t value) {
    names_.push_back(std::move(name));
    values_.push_back(value);
  }
  [[nodiscard]] bool has(const std::string& name) const {
    return std::ranges::count(names_, name) != 0;
  }
  std::int64_t operator[](const std::string& formula) const {
    return Expression(formula, names_, field_)(values_);
  }

 private:
  std::string field_;
  std::vector<std::string> names_;
  std::vector<std::int64_t> values_;
};

class TabledOp final : public SizedOp {
 public:
  TabledOp(std::string name, const YAML::Node& own, const YAML::Node& table)
      : SizedOp({.name = std::move(name),
                 .summary = "The vendor's API of this name",
                 .dtypes = {DType::kF16, DType::kF32},
                 .attributes = {switch_of("reuse_source", "permission to destroy the input")}}) {
    read(table["common"]);
    read(own);
    if (own["family"]) read(table["families"][own["family"].Scalar()]);
  }

  void complete(Problem& problem) const override {
    if (problem.inputs.size() == 1 && (rank_ == 0 || problem.shape().size() == rank_)) return;
    throw InputError(shape_field(problem),
                     fmt::format("{} takes one shape{}", info_.name,
                                 rank_ == 0 ? "" : fmt::format(", of rank {}", rank_)),
                     "Give the shape of one input, with its axes merged as needed");
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const Sheet sheet = worked_out(problem, device, problem.shape());
    for (const auto& [condition, cause] : refusals_) {
      if (sheet[condition] == 0) continue;
      throw InputError(info_.name, "the vendor refuses this call: " + cause,
                       "Change the shape, the attribute or the device");
    }
    TempSizes sizes;
    sizes.stock = {sheet["min"], sheet["max"]};
    sizes.sound = sound_sizes(sheet);
    if (sheet.has("live")) sizes.live_nodes = sheet["live"];
    for (const auto& [condition, text] : warnings_) {
      if (sheet[condition] != 0) sizes.warnings.push_back(text);
    }
    if (sizes.sound.min_bytes > sizes.stock.min_bytes) {
      sizes.warnings.emplace_back("the vendor's own tiling refuses its min_bytes");
    }
    if (sizes.stock.max_bytes < sizes.stock.min_bytes) {
      sizes.warnings.emplace_back("the vendor's max_bytes is below its min_bytes");
    }
    warn_if_wrapped(sizes.stock, sizes.warnings);
    warn_if_beyond_ub(device, element_count(problem.shape()) * size_bytes(problem.dtype()),
                      sizes.sound.min_bytes, sizes.warnings);
    if (budget) sizes.max_tile_elements = largest_tile(problem, device, *budget);
    return sizes;
  }

 private:
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  void read(const YAML::Node& node) {
    for (const auto& [key, pairs] :
         {std::pair{"let", &formulas_}, {"refuse", &refusals_}, {"warn", &warnings_}}) {
      for (const auto& entry : node[key])
        pairs->emplace_back(entry.first.Scalar(), entry.second.Scalar());
    }
    if (node["dtypes"]) info_.dtypes.clear();
    for (const auto& type : node["dtypes"]) info_.dtypes.push_back(parse_dtype(type.Scalar()));
    for (const auto& attribute : node["attrs"]) {
      const std::string& key = attribute.first.Scalar();
      const std::string meaning = "the vendor's parameter of this name";
      info_.attributes.push_back(
          attribute.second.IsSequence()
              ? choice_of(key, meaning, attribute.second.as<std::vector<std::string>>())
              : switch_of(key, meaning, attribute.second.as<int>()));
    }
    rank_ = node["rank"].as<std::size_t>(rank_);
    tile_ = node["tile"].as<std::string>(tile_);
  }

  [[nodiscard]] Sheet worked_out(const Problem& problem, const Device& device,
                                 const Shape& shape) const {
    Sheet sheet(fmt::format("{}'s size for shape '{}'", info_.name, to_string(shape)));
    sheet.set("N", element_count(shape));
    sheet.set("B", shape.front());
    sheet.set("H", shape.back());
    sheet.set("e", size_bytes(problem.dtype()));
    for (const Features& row : kGenerations) sheet.set(row.name, &row == &device.features());
    sheet.set("reuse", problem.attrs.integer("reuse_source"));
    for (const DType type : {DType::kF16, DType::kBf16, DType::kF32, DType::kU8}) {
      sheet.set(tiletune::name(type), problem.dtype() == type);
    }
    for (const Parameter& attribute : info_.attributes) {
      if (attribute.choices.empty())
        sheet.set(attribute.name, problem.attrs.integer(attribute.name));
      for (const std::string& word : attribute.choices) {
        sheet.set(fmt::format("{}_{}", attribute.name, word),
                  problem.attrs.text(attribute.name) == word);
      }
    }
    for (const auto& [key, formula] : formulas_) sheet.set(key, sheet[formula]);
    return sheet;
  }

  static SizeRange sound_sizes(const Sheet& sheet) {
    const std::int64_t least = std::max(sheet["min"], sheet.has("needed") ? sheet["needed"] : 0);
    return {least, std::max(least, sheet["max"])};
  }

  // That one pass takes within the budget, and that UB could hold at all.
  [[nodiscard]] std::int64_t largest_tile(const Problem& problem, const Device& device,
                                          std::int64_t budget) const {
    const Shape& shape = problem.shape();
    const std::int64_t unit = tile_ == "rows"         ? shape.back()
                              : tile_ == "first_axis" ? element_count(shape) / shape[0]
                                                      : 1;
    return unit *
           largest_passing(
               device.ub_bytes / size_bytes(problem.dtype()) / unit, [&](std::int64_t units) {
                 const Shape tile = tile_.empty() ? Shape{units} : Shape{units, unit};
                 return sound_sizes(worked_out(problem, device, tile)).max_bytes <= budget;
               });
  }

  std::size_t rank_ = 0;  // any
  std::string tile_;
  Pairs formulas_;
  Pairs refusals_;
  Pairs warnings_;
};

constexpr std::string_view kOpsKey = "\nops:";

// Each op's lines of the table, by name.
const std::map<std::string, std::string, std::less<>>& op_texts() {
  static const auto kTexts = [] {
    std::map<std::string, std::string, std::less<>> texts;
    std::string_view rest = embedded_text("configs/temp-sizes.yaml");
    rest.remove_prefix(rest.find(kOpsKey) + kOpsKey.size() + 1);
    std::string name;
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, rest.find('\n') + 1);
      if (line.size() > 2 && line[2] >= 'a') name = line.substr(2, line.find(':') - 2);
      texts[name] += line;
      rest.remove_prefix(line.size());
    }
    return texts;
  }();
  return kTexts;
}

}  // namespace

const SizedOp* tabled_op(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, TabledOp> ops;
  if (!op_texts().contains(name)) return nullptr;
  const std::lock_guard lock(mutex);
  if (ops.contains(name)) return &ops.at(name);
  const std::string_view text = embedded_text("configs/temp-sizes.yaml");
  static const YAML::Node kShared = YAML::Load(std::string(text.substr(0, text.find(kOpsKey))));
  const auto node_of = [](const std::string& op) { return YAML::Load(op_texts().at(op))[op]; };
  const YAML::Node own = node_of(name);
  return &ops.try_emplace(name, name, own["same_as"] ? node_of(own["same_as"].Scalar()) : own,
                          kShared)
              .first->second;
}

std::vector<const SizedOp*> size_table() {
  std::vector<const SizedOp*> ops;
  for (const auto& [name, text] : op_texts()) ops.push_back(tabled_op(name));
  return ops;
}

void warn_if_wrapped(SizeRange stock, std::vector<std::string>& warnings) {
  const std::int64_t largest = std::max(stock.min_bytes, stock.max_bytes);
  if (largest <= UINT32_MAX) return;
  warnings.push_back(fmt::format("the vendor computes in 32 bits, so its {} B overflow to {} B",
                                 with_commas(largest), with_commas(u32(largest))));
}

}  // namespace tiletune
