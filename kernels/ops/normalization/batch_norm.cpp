// Batch norm: for inference, for training, and in the two halves in which training often runs.
// A group is a channel, so `axes` lists all other axes of the stored shape.
#include "kernels/ops/normalization/norms.h"

namespace tiletune::rowwise {
namespace {

constexpr Data kGains{-2, 2, 1};
// Whatever the count, these leave a variance above 0.
constexpr Data kSums{-64, 64, 1}, kSquareSums{4200, 16000, 1};

void read_batch_axes(const Task& task, Reading& reading) {
  read_channel_axes(reading, task.input(1).elements());
}

// As in PyTorch, the running variance is the unbiased one.
constexpr const char* kRunningFormula =
    "new_mean = running_mean * (1 - momentum) + mean * momentum;"
    "new_variance = running_variance * (1 - momentum) +"
    " variance * (momentum * count(x) / max(count(x) - 1, 1));";

Real blended(Real old, Real fresh, Real momentum) {
  return old - momentum * old + momentum * fresh;
}
Real unbiased(Real variance, Real n) { return n.value > 1 ? variance * n / (n - 1) : variance; }

// Running statistics that are `started` have been 0 so far, and are no inputs.
std::vector<Parameter> training_attributes() {
  return {
      epsilon(1e-5), number_attribute("momentum", "weight of this batch", 0.1),
      choice_of("running", "what is done with running statistics", {"updated", "started", "none"})};
}

std::vector<Optional> running_by(const Fields& attrs) {
  const std::string& running = attrs.text("running");
  return {{"running_mean", running == "updated", 0},
          {"running_variance", running == "updated", 0},
          {"new_mean", running != "none"},
          {"new_variance", running != "none"}};
}

Op batch_norm() {
  struct At {
    Real x, gamma, beta, mean, variance, eps;
  };
  const auto y = [](const At& e) {
    const Real root = sqrt(e.variance + e.eps);
    return e.gamma * e.x / root - e.gamma * e.mean / root + e.beta;
  };
  return make_op({.name = "batch_norm",
                  .summary = "Batch norm for inference, by given statistics",
                  .attributes = {epsilon(1e-5)},
                  .profiler_types = {{"BNInfer", "ttttt", {"eps=1e-5"}, read_batch_axes}},
                  .aliases = {"BatchNormalization", "_native_batch_norm_legit_no_training"},
                  .examples = {{"2x5x7x7"}, {"2x7x7x20", "f32", "axes=0:1:2"}}},
                 Meaning{{.inputs = {{"x", kWhole},
                                     saved("gamma", kGains),
                                     saved("beta"),
                                     saved("mean"),
                                     saved("variance", kPositive)},
                          .outputs = {{"y"}},
                          .formula = "gain = gamma / sqrt(variance + eps);"
                                     "y = x * gain + (beta - mean * gain)",
                          .axes = UsualAxes::kAllButSecond,
                          .keepdims = false},
                         {{y}}});
}

Meaning batch_norm_train_meaning(const Fields& attrs) {
  struct At {
    Real x, gamma, beta, old_mean, old_variance, eps, momentum, n, sum, squares;

    [[nodiscard]] Real mean() const { return sum / n; }
    [[nodiscard]] Real root() const { return sqrt(squares / n + eps); }
  };
  std::vector<Optional> optionals = running_by(attrs);
  std::ranges::copy(saved_by(attrs), std::back_inserter(optionals));
  const auto running = [&](const char* name, const char* like) {
    return attrs.text("running") == "updated" ? Tensor{name, kPerGroup, {}, like} : saved(name);
  };
  return trimmed({{.inputs = {{"x", kWhole},
                              saved("gamma", kGains),
                              saved("beta"),
                              saved("running_mean"),
                              saved("running_variance", kPositive)},
                   .outputs = {{"y"},
                               running("new_mean", "running_mean"),
                               running("new_variance", "running_variance"),
                               saved("mean"),
                               saved("rstd"),
                               saved("variance")},
                   .formula = fmt::format(
                       "mean = mean(x); centred = x - mean; variance = mean(square(centred));"
                       "{}rstd = rsqrt(variance + eps); y = centred * (gamma * rstd) + beta",
                       kRunningFormula),
                   .axes = UsualAxes::kAllButSecond,
                   .keepdims = false},
                  {{[](const At& e) { return e.gamma * (e.x - e.mean()) / e.root() + e.beta; },
                    [](const At& e) { return blended(e.old_mean, e.mean(), e.momentum); },
                    [](const At& e) {
                      return blended(e.old_variance, unbiased(e.squares / e.n, e.n), e.momentum);
                    },
                    [](const At& e) { return e.mean(); }, [](const At& e) { return 1 / e.root(); },
                    [](const At& e) { return e.squares / e.n; }},
                   {sum_of([](Real x) { return x; }),
                    sum_of([](const At& e) { return (e.x - e.mean()) * (e.x - e.mean()); })}}},
                 optionals);
}

Op batch_norm_train() {
  const auto read = [](const Task& task, Reading& reading) {
    read_batch_axes(task, reading);
    reading.set("running", has_input(task, 3) ? "updated" : "started");
    reading.assume("momentum", has_input(task, 3) ? 0.1 : 1);
    reading.outputs = picked(task.outputs, {0, 1, 2, 3, 4});  // a sixth is only reserved
    if (task.type != "BatchNormV3") reading.assumed.emplace_back("training");
  };
  std::vector<Parameter> attributes = training_attributes();
  attributes.push_back(saves_choice());
  return make_op(
      {.name = "batch_norm_train",
       .summary = "Batch norm by the batch's own statistics, which update the running ones",
       .attributes = attributes,
       .profiler_types = {{"BatchNormV3", "ttttt", {"eps=1e-5"}, read},
                          {"BatchNorm", "tttoo", {"eps=1e-5"}, read},
                          {"BatchNorm3D", "tttoo", {"eps=1e-5"}, read}},
       .aliases = {"native_batch_norm"},
       .examples = {{"3x5x7x7"}, {"40x20", "f32", "running=started;saves=variance"}}},
      batch_norm_train_meaning);
}

Op bn_training_reduce() {
  const auto read = [](const Task& task, Reading& reading) {
    read_channel_axes(reading, task.output().elements());
  };
  return make_op(
      {.name = "bn_training_reduce",
       .summary = "The first half of batch norm: each channel's sum and sum of squares",
       .profiler_types = {{"BNTrainingReduce", "t", {}, read},
                          {"BN3DTrainingReduce", "t", {}, read}},
       .examples = {{"3x2x5x5x16", "f16", "axes=0:2:3"}}},
      Meaning{{.inputs = {{"x", kWhole}},
               .outputs = {saved("sum"), saved("square_sum")},
               .formula = "sum = sum(x); square_sum = sum(x * x)",
               .axes = UsualAxes::kAllButSecond,
               .keepdims = false},
              {{[](Real, Real, Real sum) { return sum; },
                [](Real, Real, Real, Real squares) { return squares; }},
               {sum_of([](Real x) { return x; }), sum_of([](Real x) { return x * x; })}}});
}

Meaning bn_training_update_meaning(const Fields& attrs) {
  struct At {
    Real x, sum, squares, gamma, beta, old_mean, old_variance, residual, eps, momentum, n;

    [[nodiscard]] Real mean() const { return sum / n; }
    [[nodiscard]] Real variance() const { return squares / n - mean() * mean(); }
    [[nodiscard]] Real normed() const {
      const Real gain = gamma / sqrt(variance() + eps);
      return gain * x - gain * mean() + beta + residual;
    }
  };
  const bool has_relu = attrs.text("activation") != "none";
  std::vector<Optional> optionals = running_by(attrs);
  optionals.push_back(optional_addend(attrs, "residual"));
  optionals.push_back({"mask", attrs.text("activation") == "relu_with_mask"});
  return trimmed({{.inputs = {{"x", kWhole},
                              saved("sum", kSums),
                              saved("square_sum", kSquareSums),
                              saved("gamma", kGains),
                              saved("beta"),
                              saved("running_mean"),
                              saved("running_variance", kPositive),
                              {"residual", kWhole}},
                   .outputs = {{"y"},
                               saved("new_mean"),
                               saved("new_variance"),
                               saved("mean"),
                               saved("variance"),
                               {.name = "mask", .holds_bits = true}},
                   .formula = fmt::format(
                       "mean = sum / count(x); variance = square_sum / count(x) - mean * mean;"
                       "{}gain = gamma / sqrt(variance + eps);"
                       "y = x * gain + (beta - mean * gain) + residual{}",
                       kRunningFormula, has_relu ? "; mask = y > 0; y = relu(y)" : ""),
                   .axes = UsualAxes::kAllButSecond,
                   .keepdims = false},
                  {{[=](const At& e) { return has_relu ? max(e.normed(), 0) : e.normed(); },
                    [](const At& e) { return blended(e.old_mean, e.mean(), e.momentum); },
                    [](const At& e) {
                      return blended(e.old_variance, unbiased(e.variance(), e.n), e.momentum);
                    },
                    [](const At& e) { return e.mean(); }, [](const At& e) { return e.variance(); },
                    [](const At& e) { return e.normed() > 0; }}}},
                 optionals);
}

ProfilerType update_type(std::string name, std::string_view running) {
  const auto read = [=](const Task& task, Reading& reading) {
    read_batch_axes(task, reading);
    reading.set("running", running);
    if (running == "updated") reading.assume("momentum", 0.1);
    if (running == "started") reading.set("momentum", 1);
  };
  return {std::move(name), running == "updated" ? "ttttttt" : "ttttt", {"eps=1e-5"}, read};
}

// Such a chain lists its four statistics first.
ProfilerType fused_update_type(const std::string& steps, const char* activation) {
  const bool has_residual = steps.starts_with("Add");
  const auto read = [=](const Task& task, Reading& reading) {
    read_batch_axes(task, reading);
    reading.set("activation", activation);
    reading.set("has_residual", has_residual ? 1 : 0);
    if (task.output().elements() == task.input(1).elements() && reading.outputs.size() > 4)
      std::rotate(reading.outputs.begin(), reading.outputs.begin() + 4,
                  reading.outputs.begin() + 5);
  };
  return {"FusionOp_BNTrainingUpdate_" + steps,
          has_residual ? "tttttttt" : "ttttttt",
          {"eps=1e-5", "momentum=0.1"},
          read};
}

Op bn_training_update() {
  std::vector<Parameter> attributes = training_attributes();
  attributes.push_back(presence_of("residual", false));
  attributes.push_back(
      choice_of("activation", "function of the result", {"none", "relu", "relu_with_mask"}));
  return make_op(
      {.name = "bn_training_update",
       .summary = "The second half of batch norm, with a residual and ReLU if wanted",
       .attributes = attributes,
       .profiler_types = {update_type("BNTrainingUpdate", "updated"),
                          update_type("BN3DTrainingUpdate", "updated"),
                          update_type("BNTrainingUpdateV2", "none"),
                          update_type("BNTrainingUpdateV3", "started"),
                          fused_update_type("Add", "none"), fused_update_type("ReLU", "relu"),
                          fused_update_type("Add_ReLU", "relu"),
                          fused_update_type("ReLUV2", "relu_with_mask"),
                          fused_update_type("Add_ReLUV2", "relu_with_mask")},
       .examples = {{"3x5x7x7", "f32", "running=none"},
                    {"3x2x5x5x16", "f16", "axes=0:2:3;has_residual=1;activation=relu_with_mask"}}},
      bn_training_update_meaning);
}

}  // namespace

std::vector<Op> batch_norm_ops() {
  return {batch_norm(), batch_norm_train(), bn_training_reduce(), bn_training_update()};
}

}  // namespace tiletune::rowwise
