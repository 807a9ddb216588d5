#include "readers/models/onnx/problems.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "kernels/npu/op_kernels.h"
#include "kernels/op.h"
#include "readers/models/onnx/offers.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

// Those of that name that are whole operators of an NPU.
std::vector<const Op*> operators_named(const std::string& name) {
  std::vector<const Op*> found;
  for (const Op& op : all_ops()) {
    const OpInfo& info = op.planner.info();
    if ((info.name == name || info.name == name + "_op") && op.kernels != nullptr &&
        info.library_function.empty())
      found.push_back(&op);
  }
  return found;
}

bool are_alike(const TensorType& a, const TensorType& b) {
  return a.dtype == b.dtype && element_count(a.shape) == element_count(b.shape);
}

// An op may give more than the step needs, such as the statistics of a norm. Returns the indices
// that it gives as i32, where ONNX has i64. Throws an Obstacle for any other difference.
std::vector<TensorType> compare_tensors(const Step& step, const Offer& offer,
                                        std::vector<TensorSpec> ours) {
  using Role = TensorSpec::Role;
  std::vector<TensorSpec> inputs = ours;
  std::erase_if(inputs, [](const TensorSpec& one) { return one.role != Role::kInput; });
  require(std::ranges::equal(inputs, offer.inputs, are_alike),
          "the op has other inputs than it has");
  std::erase_if(ours, [](const TensorSpec& one) { return one.role != Role::kOutput; });
  std::vector<TensorType> narrow;
  for (std::size_t i = 0; i < step.outputs.size(); ++i) {
    if (step.outputs[i]->readers == 0) continue;
    if (std::ranges::count(offer.results, i) == 0)
      throw Obstacle(fmt::format("the model reads its output {}, which the op does not give", i));
    TensorType theirs = type_of(*step.outputs[i]);
    if (step.type == "TopK" && i == 1)
      theirs = narrow.emplace_back(TensorType{theirs.shape, DType::kI32});
    const auto end = i == 0 ? ours.begin() + 1 : ours.end();
    const auto same = std::find_if(ours.begin(), end, std::bind_front(are_alike, theirs));
    if (same == end) {
      throw Obstacle(fmt::format("the op gives no result of {} {}", to_string(theirs.shape),
                                 name(theirs.dtype)));
    }
    ours.erase(same);
  }
  return narrow;
}

WorkloadRow row_of(const std::string& op, const std::vector<TensorType>& inputs,
                   const std::vector<std::string>& attrs) {
  const Problem given{op, inputs, {}};
  return {"", {op, shape_text(given), dtype_text(given), attrs}};
}

// Throws an Obstacle unless the op does just this step's work.
std::vector<WorkloadRow> rows_for(const Step& step, const Offer& offer, const Op& op) {
  std::vector rows{row_of(
      op.planner.name(), offer.names_first_input_only ? std::vector{offer.inputs[0]} : offer.inputs,
      offer.attrs)};
  rows[0].assumed = offer.assumed;
  std::vector<TensorSpec> ours;
  try {
    ours = op.kernels->tensors(make_problem(op.planner, rows[0].problem), {});
  } catch (const InputError& error) {
    const std::string message = error.what();
    throw Obstacle(message.substr(0, message.find(". ")));  // its remedy is for a typed problem
  }
  for (const TensorType& indices : compare_tensors(step, offer, std::move(ours)))
    rows.push_back(row_of("cast", {indices}, {"to=i64"}));
  return rows;
}

// Throws the Obstacle to the last offer, which is the most general.
std::vector<WorkloadRow> rows_for(const Step& step) {
  if (!step.failure.empty()) throw Obstacle(step.failure);
  std::string refusal = "tiletune has no such op";
  for (const auto family : {elementwise_offers, row_offers, movement_offers, image_offers}) {
    for (const Offer& offer : family(step)) {
      for (const Op* op : operators_named(offer.op)) {
        std::vector<WorkloadRow> rows;
        refusal = obstacle_to([&] { rows = rows_for(step, offer, *op); });
        if (refusal.empty()) return rows;
      }
    }
  }
  throw Obstacle(refusal);
}

bool launches_work(const Step& step) {
  const auto is_empty = [](const Tensor* one) {
    return one->shape && element_count(*one->shape) == 0;
  };
  if (step.is_view || is_reshape(step.type)) return false;
  return !step.failure.empty() || !std::ranges::all_of(step.outputs, is_empty);
}

// "LRN 1x96x54x54 f32", or as much of it as is known.
std::string title_of(const Step& step) {
  std::string title = step.type;
  obstacle_to([&] {
    const TensorType first = operand(step);
    title += fmt::format(" {} {}", to_string(first.shape), name(first.dtype));
  });
  return title;
}

// Equal rows are merged, and keep the order in which the model first runs them.
class Tally {
 public:
  explicit Tally(const std::string& file) : file_(file) {}

  void add(const Step& step) {
    if (const char* reason = why_not_vector_work(step.type)) return skip(step, step.type, reason);
    std::vector<WorkloadRow> rows;
    const std::string refusal = obstacle_to([&] { rows = rows_for(step); });
    if (!refusal.empty()) return skip(step, title_of(step), refusal);
    for (WorkloadRow& row : rows) {
      row.where = fmt::format("{}: {}", file_, step.type);
      row.problem.scope = row.problem.l2 = "";
      row.assumed.insert(row.assumed.end(), step.assumed.begin(), step.assumed.end());
      const std::string key = fmt::format("{} {}", row.title(), fmt::join(row.assumed, " "));
      entry(key, std::move(row), "").calls += step.calls;
    }
    tuned_nodes_ += step.nodes;
  }

  Workload workload() && {
    Workload made;
    for (auto& [row, reason, calls] : entries_) {
      row.count = std::to_string(calls);
      if (reason.empty()) {
        made.add(std::move(row));
      } else {
        made.skip(fmt::format("{} ({} call{})", row.where, calls, calls == 1 ? "" : "s"), reason);
      }
    }
    made.note(fmt::format("{}: of the {} nodes that are no views or constants, {} became problems.",
                          file_, with_commas(tuned_nodes_ + skipped_nodes_),
                          with_commas(tuned_nodes_)));
    return made;
  }

 private:
  struct Entry {
    WorkloadRow row;
    std::string reason;  // if it is skipped
    std::int64_t calls = 0;
  };

  Entry& entry(const std::string& key, WorkloadRow row, const std::string& reason) {
    const auto [place, is_new] = places_.try_emplace(key, entries_.size());
    if (is_new) entries_.push_back({std::move(row), reason});
    return entries_[place->second];
  }

  void skip(const Step& step, const std::string& title, const std::string& reason) {
    entry(title + reason, {title, {}}, reason).calls += step.calls;
    skipped_nodes_ += step.nodes;
  }

  const std::string& file_;
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> places_;
  std::int64_t tuned_nodes_ = 0;
  std::int64_t skipped_nodes_ = 0;
};

// The first cause, if a step lacks the shape of an input. A wrong --dim shows here.
std::optional<std::string> why_shapes_end(const std::vector<Step*>& steps) {
  for (const Step* step : steps) {
    for (const Tensor* one : step->inputs) {
      if (one != nullptr && !one->shape && !one->items) return one->why_unknown;
    }
  }
  return std::nullopt;
}

}  // namespace

Workload workload_of(Trace& trace, const std::string& file) {
  const std::vector<Step*> steps = trace.live_steps();
  Tally tally(file);
  for (const Step* step : steps) {
    if (launches_work(*step) && step->calls != 0) tally.add(*step);
  }
  Workload workload = std::move(tally).workload();
  for (const std::string& guess : trace.guesses) workload.note(fmt::format("{}: {}.", file, guess));
  if (const auto cause = why_shapes_end(steps))
    workload.note(fmt::format("{}: the shapes of some nodes are unknown, since {}.", file, *cause));
  return workload;
}

}  // namespace tiletune::net
