// The gradients of LayerNorm, whole and in the two halves of graph mode, and those of RMSNorm.
#include "kernels/ops/normalization/norms.h"

namespace tiletune::rowwise {
namespace {

// With every output that one of the vendor's operators has: dx, normed, dgamma and dbeta.
Meaning layer_norm_gradients(const Fields& attrs, DType of_sums) {
  struct At {
    Real dy, x, spread, mean, gamma, eps, n, sum, dot;
  };
  const Spread spread(attrs.text("given"));
  const auto normed = [=](const At& e) { return (e.x - e.mean) * spread.rstd(e.spread, e.eps); };
  const auto dx = [=](const At& e) {
    const Real r = spread.rstd(e.spread, e.eps);
    return r * e.dy * e.gamma - r * e.sum / e.n - r * r * r * (e.x - e.mean) * e.dot / e.n;
  };
  return {{.inputs = {{"dy", kWhole},
                      {"x", kWhole},
                      spread.as_input(),
                      saved("mean"),
                      {"gamma", kPerPosition}},
           .outputs = {{"dx"},
                       {"normed", kWhole, DType::kF32},
                       {"dgamma", kPerPosition, of_sums},
                       {"dbeta", kPerPosition, of_sums}},
           .formula = spread.preamble() +
                      "normed = (x - mean) * rstd; scaled = dy * gamma;"
                      "dx = (scaled - mean(scaled) - normed * mean(scaled * normed)) * rstd;"
                      "dgamma = total(dy * normed); dbeta = total(dy)",
           .axes = UsualAxes::kThoseOfParameter},
          {{dx, normed, [=](const At& e) { return e.dy * normed(e); }, [](Real dy) { return dy; }},
           {sum_of([](const At& e) { return e.dy * e.gamma; }),
            sum_of([](const At& e) { return e.dy * e.gamma * (e.x - e.mean); })}}};
}

void read_given(const Task& task, Reading& reading, std::string_view spread) {
  reading.set("given", spread);
  if (spread == "variance") reading.assume("eps", "1e-5");
  read_row_axes(reading, has_input(task, 4) ? task.input(4).elements() : task.output().elements());
}

Op layer_norm_grad() {
  const auto type = [](std::string name, const char* spread, bool gives_dx) {
    const auto read = [=](const Task& task, Reading& reading) {
      read_given(task, reading, spread);
      reading.set("gives_dx", gives_dx ? 1 : 0);
      reading.set("sum_type", tiletune::name(task.output(1).dtype()));
    };
    return ProfilerType{std::move(name), gives_dx ? "ttttt" : "tttt", {}, read};
  };
  const auto meaning = [](const Fields& attrs) {
    const bool gives_dx = is_on(attrs, "gives_dx");
    return trimmed(layer_norm_gradients(attrs, type_in(attrs, "sum_type")),
                   {{"normed", false}, {"dx", gives_dx}, {"gamma", gives_dx, kNoFactor}});
  };
  return make_op(
      {.name = "layer_norm_grad",
       .summary = "The gradients of LayerNorm, by x, gamma and beta",
       .attributes = {given_spread(), epsilon(1e-5),
                      switch_of("gives_dx", "take gamma, and store dx", 1),
                      float_type_of("sum_type", "dgamma and dbeta")},
       .profiler_types = {type("LayerNormGrad", "variance", true),
                          type("LayerNormGradV3", "rstd", true),
                          type("LayerNormBetaGammaBackprop", "variance", false)},
       .aliases = {"aclnnLayerNormBackward", "native_layer_norm_backward"},
       .examples = {{"37x83"}, {"20x70", "f16", "given=variance;gives_dx=0;sum_type=f16"}}},
      meaning);
}

Op layer_norm_grad_x() {
  const auto type = [](std::string name, const char* spread) {
    const auto read = [=](const Task& task, Reading& reading) {
      read_given(task, reading, spread);
      reading.set("saves_normed", has_output(task, 1) ? 1 : 0);
    };
    return ProfilerType{std::move(name), "ttttt", {}, read};
  };
  const auto meaning = [](const Fields& attrs) {
    return trimmed(layer_norm_gradients(attrs, DType::kF32),
                   {{"normed", is_on(attrs, "saves_normed")}, {"dgamma", false}, {"dbeta", false}});
  };
  return make_op({.name = "layer_norm_grad_x",
                  .summary = "The gradient of LayerNorm by x alone",
                  .attributes = {given_spread(), epsilon(1e-5),
                                 switch_of("saves_normed", "store the normed x too, in f32", 1)},
                  .profiler_types = {type("LayerNormXBackprop", "variance"),
                                     type("LayerNormXBackpropV2", "variance"),
                                     type("LayerNormXBackpropV3", "rstd")},
                  .examples = {{"3x2x16x16", "f16", "axes=0:3;given=variance"}}},
                 meaning);
}

Op layer_norm_grad_parameters() {
  struct At {
    Real dy, normed, n, dot, sum;
  };
  const auto meaning = [](const Fields& attrs) {
    const DType type = type_in(attrs, "sum_type");
    return Meaning{{.inputs = {{"dy", kWhole}, {"normed", kWhole, DType::kF32}},
                    .outputs = {{"dgamma", kPerGroup, type}, {"dbeta", kPerGroup, type}},
                    .formula = "dgamma = sum(dy * normed); dbeta = sum(dy)",
                    .axes = UsualAxes::kAllButLast,
                    .keepdims = false},
                   {{[](const At& e) { return e.dot; }, [](const At& e) { return e.sum; }},
                    {sum_of([](Real dy, Real normed) { return normed * dy; }),
                     sum_of([](Real dy) { return dy; })}}};
  };
  const auto read = [](const Task& task, Reading& reading) {
    read_channel_axes(reading, task.output().elements(), UsualChannels::kLast);
    reading.set("sum_type", name(task.output().dtype()));
  };
  return make_op({.name = "layer_norm_grad_parameters",
                  .summary = "The gradients of LayerNorm by gamma and beta, from the normed x",
                  .attributes = {float_type_of("sum_type", "dgamma and dbeta")},
                  .profiler_types = {{"LayerNormBetaGammaBackpropV2", "tt", {}, read}},
                  .examples = {{"3x4x16x16", "f16", "axes=1:2"}}},
                 meaning);
}

Op rms_norm_grad() {
  struct At {
    Real dy, x, rstd, gamma, n, dot;
  };
  const auto dx = [](const At& e) {
    return e.dy * e.gamma * e.rstd - e.x * e.rstd * e.rstd * e.rstd * e.dot / e.n;
  };
  const auto read = [](const Task& task, Reading& reading) {
    read_row_axes(reading, task.input(3).elements());
  };
  return make_op({.name = "rms_norm_grad",
                  .summary = "The gradients of RMSNorm, by x and by gamma",
                  .profiler_types = {{"RmsNormGrad", "tttt", {}, read}},
                  .aliases = {"npu_rms_norm_backward"},
                  .examples = {{"70x128", "bf16"},
                               {"2x4001", "f32"},
                               {"9x1"},
                               {"3x2x16x16", "f16", "axes=0:3"}}},
                 Meaning{{.inputs = {{"dy", kWhole},
                                     {"x", kWhole},
                                     saved("rstd", kPositive),
                                     {"gamma", kPerPosition}},
                          .outputs = {{"dx"}, {"dgamma", kPerPosition, DType::kF32}},
                          .formula = "normed = x * rstd; scaled = dy * gamma;"
                                     "dx = (scaled - normed * mean(scaled * normed)) * rstd;"
                                     "dgamma = total(dy * normed)",
                          .axes = UsualAxes::kThoseOfParameter},
                         {{dx, [](const At& e) { return e.dy * e.x * e.rstd; }},
                          {sum_of([](const At& e) { return e.dy * e.gamma * e.x; })}}});
}

}  // namespace

std::vector<Op> layer_norm_grad_ops() {
  return {layer_norm_grad(), layer_norm_grad_x(), layer_norm_grad_parameters(), rms_norm_grad()};
}

}  // namespace tiletune::rowwise
