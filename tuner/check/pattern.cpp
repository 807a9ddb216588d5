#include "tuner/check/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "kernels/emulator/values/numbers.h"
#include "kernels/project/call/test_values.h"

namespace tiletune::check {
namespace {

using project::Operand;

// Coordinates, boxes and complex numbers: a kernel takes such a last extent for granted.
constexpr std::int64_t kMostComponents = 4;
// Paddings, permutations and axes: such an input says nothing of the extents.
constexpr std::int64_t kMostSettings = 8;

double size_of(const Operand& operand) {
  return std::accumulate(
      operand.shape.begin(), operand.shape.end(), 1.0,
      [](double size, std::int64_t one) { return size * static_cast<double>(one); });
}

bool may_hold_extents(const framework::Attribute& attribute) {
  const std::string name = project::letters_of(attribute.name);
  for (const char* word : {"axis", "axes", "perm", "mode", "type", "seed", "value", "reduction"}) {
    if (name.find(word) != std::string::npos) return false;
  }
  return name != "dim" && name != "dims" &&
         (attribute.type == framework::AttributeType::kInt ||
          attribute.type == framework::AttributeType::kInts);
}

bool any_has_extent(const std::vector<Operand>& operands, std::int64_t extent) {
  return std::ranges::any_of(
      operands, [&](const Operand& one) { return std::ranges::count(one.shape, extent) != 0; });
}

void keep_values(const std::vector<Operand>& given, std::vector<Operand>& operands) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (given[i].initial.empty() || given[i].is_guessed || given[i].shape != operands[i].shape)
      continue;
    operands[i].initial = given[i].initial;
    operands[i].is_guessed = false;
  }
}

}  // namespace

std::int64_t Pattern::Tie::at(const Point& point) const {
  std::int64_t value = adds ? 0 : 1;
  for (const std::size_t symbol : symbols)
    value =
        adds ? value + point[symbol] : checked_product(value, point[symbol]).value_or(INT64_MAX);
  return checked_product(value, times).value_or(INT64_MAX) / over + (value < INT64_MAX ? plus : 0);
}

Pattern::Pattern(const framework::Definition& op, const project::Call& start) {
  for (const framework::Attribute& attribute : start.request.attributes) {
    for (const std::int64_t size : attribute.wholes) {
      if (size > 1 && size < INT32_MAX && may_hold_extents(attribute))
        sizes_.emplace_back(attribute.name, size);
    }
  }
  const std::vector<Operand>& leaders = start.inputs.empty() ? start.outputs : start.inputs;
  if (!leaders.empty()) leading_shape_ = std::ranges::max_element(leaders, {}, size_of)->shape;
  for (const std::int64_t extent : leading_shape_) {
    if (extent > 1 && std::ranges::count(symbols_, extent, &Symbol::start) == 0)
      symbols_.push_back({extent});
  }
  if (symbols_.empty() && !leading_shape_.empty()) symbols_.push_back({leading_shape_.back()});
  leading_symbols_ = symbols_.size();
  for (Symbol& symbol : symbols_) {
    if (leading_symbols_ > 1 && symbol.start == leading_shape_.back() &&
        symbol.start <= kMostComponents)
      symbol.held_by = "being a short last axis";
  }

  for (const Operand& input : start.inputs) add_tensor(op.inputs[input.port], input, true, start);
  for (const Operand& output : start.outputs)
    add_tensor(op.outputs[output.port], output, false, start);
  for (std::size_t i = 0; i < start.inputs.size(); ++i) {
    const Operand& input = start.inputs[i];
    if (input.initial.empty() || input.is_guessed) continue;
    const auto typed = start.request.values.find(input.name);
    const bool can_follow =
        typed != start.request.values.end()
            ? typed->second.size() == 1
            : is_float(input.type->stored_as) && !op.inputs[input.port].host_reads_values;
    if (!can_follow) hold(tensors_[i].extents, "the values of " + input.name);
    if (!is_float(input.type->stored_as) && purport_of(input, start) != project::Purport::kFlags)
      respect_values(input);
  }
  respect_attributes();
}

std::vector<Pattern::Tie> Pattern::possible_ties(std::int64_t extent) const {
  std::set<std::int64_t> factors{2};
  for (const auto& [name, size] : sizes_) factors.insert({size, size * size});
  std::vector<Tie> ties;
  for (std::size_t first = 0; first < symbols_.size(); ++first) {
    for (const std::int64_t factor : factors) {
      ties.push_back({.symbols = {first}, .times = factor});
      if (symbols_[first].start % factor == 0) ties.push_back({.symbols = {first}, .over = factor});
    }
    for (const std::int64_t plus : {-1, 1}) ties.push_back({.symbols = {first}, .plus = plus});
    Tie product{{first}};
    for (std::size_t next = first + 1; next < symbols_.size(); ++next) {
      ties.push_back({.symbols = {first, next}, .adds = true});
      product.symbols.push_back(next);
      if (next < leading_symbols_) ties.push_back(product);
    }
  }
  std::erase_if(ties, [&, point = start()](const Tie& tie) { return tie.at(point) != extent; });
  return ties;
}

std::optional<Pattern::Tie> Pattern::tie_for(std::int64_t extent, bool is_named, bool may_be_free) {
  const auto same = std::ranges::find(symbols_, extent, &Symbol::start);
  if (extent > 1 && same != symbols_.end())
    return Tie{{static_cast<std::size_t>(same - symbols_.begin())}};
  if (extent <= 1 || std::ranges::any_of(sizes_, [&](auto& one) { return one.second == extent; }))
    return Tie{.times = extent};
  const std::vector<Tie> ties = possible_ties(extent);
  for (const Tie& tie : ties) {
    Symbol& symbol = symbols_[tie.symbols[0]];
    symbol.step = std::lcm(symbol.step, tie.over);
    symbol.least = std::max(symbol.least, 1 - tie.plus);
  }
  if (ties.size() == 1) return ties[0];
  if (!ties.empty() && is_named) {
    hold(ties, fmt::format("the extent {}, which may follow from it", extent));
    return Tie{.times = extent};
  }
  if (!ties.empty() || !may_be_free) return std::nullopt;
  symbols_.push_back({extent});
  return Tie{{symbols_.size() - 1}};
}

void Pattern::add_tensor(const framework::Port& port, const Operand& operand, bool is_input,
                         const project::Call& start) {
  Tensor tensor{port.name, start.request.shapes.contains(port.name), {}};
  const bool holds_settings =
      is_input && operand.shape != leading_shape_ && size_of(operand) <= kMostSettings;
  bool is_explained = true;
  for (const std::int64_t extent : operand.shape) {
    const auto padding = start.request.paddings.find(port.name);
    if (padding != start.request.paddings.end() && extent == padding->second + 1 &&
        tensor.extents.size() + 1 == operand.shape.size()) {
      tensor.extents.push_back({.times = extent});
      continue;
    }
    const auto tie =
        tie_for(extent, tensor.is_named, is_input && any_has_extent(start.outputs, extent));
    is_explained = is_explained && tie;
    tensor.extents.push_back(tie.value_or(Tie{.times = extent}));
  }
  // A lone element is no broadcast.
  if (operand.shape == leading_shape_ && !symbols_.empty() && symbols_[0].start <= 1)
    tensor.extents.back() = {{0}};

  for (Symbol& symbol : symbols_) {
    if (!is_explained && tensor.is_named && !holds_settings &&
        std::ranges::count(operand.shape, symbol.start) == 0)
      symbol.held_by = "the shape of " + operand.name;
  }
  tensors_.push_back(std::move(tensor));
}

void Pattern::hold(const std::vector<Tie>& ties, const std::string& reason) {
  for (const Tie& tie : ties) {
    for (const std::size_t symbol : tie.symbols) symbols_[symbol].held_by = reason;
  }
}

// They may be indices or extents.
void Pattern::respect_values(const Operand& input) {
  const DType type = input.type->stored_as;
  for (std::size_t at = 0; at < input.initial.size(); at += size_bytes(type)) {
    const emu::Number value = std::abs(emu::load_number(type, &input.initial[at]));
    for (Symbol& symbol : symbols_) {
      if (value == symbol.start) symbol.held_by = "the values of " + input.name;
      if (value < symbol.start)
        symbol.least = std::max(symbol.least, static_cast<std::int64_t>(value) + 1);
    }
  }
}

void Pattern::respect_attributes() {
  for (const auto& [name, size] : sizes_) {
    for (Symbol& symbol : symbols_) {
      if (symbol.start == size) symbol.held_by = "the attribute " + name;
      if (symbol.start % size == 0) symbol.step = std::lcm(symbol.step, size);
      if (symbol.start > size) symbol.least = std::max(symbol.least, size + 1);
    }
  }
}

std::vector<std::size_t> Pattern::moving() const {
  std::vector<std::size_t> all;
  for (std::size_t i = 0; i < symbols_.size(); ++i) {
    if (symbols_[i].held_by.empty()) all.push_back(i);
  }
  return all;
}

Point Pattern::start() const {
  Point point;
  for (const Symbol& symbol : symbols_) point.push_back(symbol.start);
  return point;
}

std::int64_t Pattern::elements(const Point& point) const {
  std::int64_t most = 0;
  for (const Tensor& tensor : tensors_) {
    std::int64_t count = 1;
    for (const Tie& extent : tensor.extents)
      count = checked_product(count, extent.at(point)).value_or(INT64_MAX);
    most = std::max(most, count);
  }
  return most;
}

project::Request Pattern::request_at(const project::Call& like, const Point& point) const {
  project::Request request = like.request;
  std::map<std::string, std::size_t> members;
  for (const Tensor& tensor : tensors_) {
    // An output that is an input comes again, and finds its shapes set.
    if (!tensor.is_named || members[tensor.port] == request.shapes[tensor.port].size()) continue;
    Shape& shape = request.shapes[tensor.port][members[tensor.port]++];
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      shape[axis] = tensor.extents[axis].at(point);
  }
  return request;
}

project::Call Pattern::call_at(const project::Project& project, const project::Call& like,
                               const Point& point, Outputs outputs) const {
  if (point == start()) return like;
  project::Call call = project.with_types(request_at(like, point));
  call.data_files = like.data_files;
  keep_values(like.inputs, call.inputs);
  for (std::size_t i = 0; i < call.outputs.size() && outputs == Outputs::kMayBeCopied; ++i) {
    const auto twin = std::ranges::find(like.inputs, like.outputs[i].shape, &Operand::shape);
    if (call.request.shapes.contains(tensors_[like.inputs.size() + i].port)) continue;
    if (twin == like.inputs.end())
      outputs = Outputs::kInferred;
    else
      call.outputs[i].shape = call.inputs[twin - like.inputs.begin()].shape;
  }
  if (outputs == Outputs::kInferred) project.infer_shapes(call);
  keep_values(like.outputs, call.outputs);
  return call;
}

}  // namespace tiletune::check
