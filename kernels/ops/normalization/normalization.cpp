#include "kernels/patterns/fused/fused_op.h"

namespace tiletune {
namespace {

using namespace fused;

Op rms_norm_grad_op() {
  struct At {
    Real dy, x, rstd, gamma, n, dot;
  };
  return make_op(
      {.name = "rms_norm_grad",
       .summary = "The gradients of RMSNorm, by x and by gamma",
       .profiler_types = {{"RmsNormGrad", "tttt"}},
       .examples = {{"37x83"},
                    {"300x128", "bf16"},
                    {"2x9001", "f32"},
                    {"9x1"},
                    {"3x4x16x16", "f16", "axes=0:3"}}},
      Meaning{
          {.inputs = {{"dy", kWhole},
                      {"x", kWhole},
                      {.name = "rstd", .role = kPerGroup, .dtype = DType::kF32, .data = kPositive},
                      {"gamma", kPerPosition}},
           .outputs = {{"dx"}, {"dgamma", kPerPosition, DType::kF32}},
           .formula = "normed = x * rstd; scaled = dy * gamma;"
                      "dx = (scaled - normed * mean(scaled * normed)) * rstd;"
                      "dgamma = total(dy * normed)",
           .axes = UsualAxes::kThoseOfParameter},
          {.results = {[](const At& e) {
                         return e.dy * e.gamma * e.rstd -
                                e.x * e.rstd * e.rstd * e.rstd * e.dot / e.n;
                       },
                       [](const At& e) { return e.dy * e.x * e.rstd; }},
           .statistics = {sum_of([](const At& e) { return e.dy * e.gamma * e.x; })}}});
}

}  // namespace

std::vector<Op> normalization_ops() { return {rms_norm_grad_op()}; }

}  // namespace tiletune
