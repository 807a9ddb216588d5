// The gradients of batch norm: whole, in the two halves that mirror training, and for inference.
#include "kernels/ops/normalization/norms.h"

namespace tiletune::rowwise {
namespace {

constexpr Data kGradientSums{-64, 64, 1};

// The input at `statistic_at` has a value for each channel.
ProfilerType batch_type(std::string name, std::string inputs, std::size_t statistic_at) {
  return {
      std::move(name), std::move(inputs), {"eps=1e-5"}, [=](const Task& task, Reading& reading) {
        read_channel_axes(reading, task.input(statistic_at).elements());
      }};
}

Op bn_training_update_grad() {
  struct At {
    Real dy, x, mean, variance, eps, n, dot, sum;
  };
  return make_op(
      {.name = "bn_training_update_grad",
       .summary = "The gradients of batch norm by gamma and beta",
       .attributes = {epsilon(1e-5)},
       .profiler_types = {batch_type("BNTrainingUpdateGrad", "tttt", 2),
                          batch_type("BN3DTrainingUpdateGrad", "tttt", 2)},
       .examples = {{"3x2x5x5x16", "f16", "axes=0:2:3"}}},
      Meaning{
          {.inputs = {{"dy", kWhole}, {"x", kWhole}, saved("mean"), saved("variance", kPositive)},
           .outputs = {saved("dgamma"), saved("dbeta")},
           .formula = "dgamma = sum(dy * (x - mean)) / sqrt(variance + eps); dbeta = sum(dy)",
           .axes = UsualAxes::kAllButSecond,
           .keepdims = false},
          {{[](const At& e) { return e.dot / sqrt(e.variance + e.eps); },
            [](const At& e) { return e.sum; }},
           {sum_of([](const At& e) { return (e.x - e.mean) * e.dy; }),
            sum_of([](Real dy) { return dy; })}}});
}

Op bn_training_reduce_grad() {
  struct At {
    Real dy, x, dgamma, dbeta, gamma, mean, variance, eps, n;
  };
  const auto dx = [](const At& e) {
    const Real root = sqrt(e.variance + e.eps);
    const Real slope = e.dgamma / (root * e.n);
    // dy comes last: had it cancelled exactly against one term, the bound would forget its size.
    return e.gamma * (e.dy - (e.dbeta / e.n + slope * e.x - slope * e.mean)) / root;
  };
  return make_op(
      {.name = "bn_training_reduce_grad",
       .summary = "The gradient of batch norm by x, from those by gamma and beta",
       .attributes = {epsilon(1e-5)},
       .profiler_types = {batch_type("BNTrainingReduceGrad", "ttttttt", 2),
                          batch_type("BN3DTrainingReduceGrad", "ttttttt", 2)},
       .examples = {{"3x2x5x5x16", "f16", "axes=0:2:3"}}},
      Meaning{{.inputs = {{"dy", kWhole},
                          {"x", kWhole},
                          saved("dgamma", kGradientSums),
                          saved("dbeta", kGradientSums),
                          saved("gamma"),
                          saved("mean"),
                          saved("variance", kPositive)},
               .outputs = {{"dx"}},
               .formula = "rstd = rsqrt(variance + eps); tilt = dgamma * rstd / count(x);"
                          "dx = (dy - x * tilt + (mean * tilt - dbeta / count(x))) *"
                          " (gamma * rstd)",
               .axes = UsualAxes::kAllButSecond,
               .keepdims = false},
              {{dx}}});
}

Meaning batch_norm_grad_meaning(const Fields& attrs) {
  struct At {
    Real dy, x, gamma, mean, spread, eps, n, dot, sum;
  };
  const Spread spread(attrs.text("given"));
  const auto normed = [=](const At& e) { return (e.x - e.mean) * spread.rstd(e.spread, e.eps); };
  const auto dx = [=](const At& e) {
    return e.gamma * spread.rstd(e.spread, e.eps) * (e.dy - (e.sum + normed(e) * e.dot) / e.n);
  };
  return {
      {.inputs = {{"dy", kWhole}, {"x", kWhole}, saved("gamma"), saved("mean"), spread.as_input()},
       .outputs = {{"dx"}, {"dgamma", kPerGroup, {}, "gamma"}, {"dbeta", kPerGroup, {}, "gamma"}},
       .formula = spread.preamble() +
                  "centred = x - mean; dgamma = sum(dy * centred) * rstd; dbeta = sum(dy);"
                  "dx = (dy - dbeta / count(x) - centred * (dgamma * rstd / count(x))) *"
                  " (gamma * rstd)",
       .axes = UsualAxes::kAllButSecond,
       .keepdims = false},
      {{dx, [](const At& e) { return e.dot; }, [](const At& e) { return e.sum; }},
       {sum_of([=](const At& e) { return e.dy * normed(e); }),
        sum_of([](Real dy) { return dy; })}}};
}

Op batch_norm_grad() {
  const auto read = [](const Task& task, Reading& reading) {
    read_channel_axes(reading, task.input(2).elements());
    reading.outputs = picked(task.outputs, {0, 1, 2});  // any others are only reserved
    reading.assumed.emplace_back("training");
  };
  return make_op({.name = "batch_norm_grad",
                  .summary = "The gradients of batch norm in training, by x, gamma and beta",
                  .attributes = {given_spread(), epsilon(1e-5)},
                  .profiler_types = {{"BatchNormGradV3", "tttiitt", {}, read},
                                     {"BatchNormGrad", "ttttti", {"given=rstd"}, read},
                                     {"BatchNorm3DGrad", "ttttt", {"given=rstd"}, read}},
                  .aliases = {"aclnnBatchNormBackward", "native_batch_norm_backward"},
                  .examples = {{"3x5x7x7"}, {"40x20", "f32", "given=variance"}}},
                 batch_norm_grad_meaning);
}

Op batch_norm_infer_grad() {
  const auto dx = [](Real dy, Real gamma, Real variance, Real eps) {
    return dy * gamma / sqrt(variance + eps);
  };
  return make_op({.name = "batch_norm_infer_grad",
                  .summary = "The gradient of batch norm by x, where the statistics are fixed",
                  .attributes = {epsilon(1e-5)},
                  .profiler_types = {batch_type("BNInferGrad", "ttt", 1)},
                  .examples = {{"2x5x7x7"}}},
                 Meaning{{.inputs = {{"dy", kWhole}, saved("gamma"), saved("variance", kPositive)},
                          .outputs = {{"dx"}},
                          .formula = "dx = dy * (gamma * rsqrt(variance + eps))",
                          .axes = UsualAxes::kAllButSecond,
                          .keepdims = false},
                         {{dx}}});
}

}  // namespace

std::vector<Op> batch_norm_grad_ops() {
  return {batch_norm_grad(), bn_training_update_grad(), bn_training_reduce_grad(),
          batch_norm_infer_grad()};
}

}  // namespace tiletune::rowwise
