#include <cmath>

#include "kernels/ascendc/lib/reduce/mean.h"
#include "kernels/ascendc/lib/reduce/reduce.h"
#include "kernels/ops/mean/mean.asc.h"
#include "kernels/ops/mean/vendor_calls.h"
#include "kernels/patterns/rows/kernels.h"

namespace tiletune {
namespace {

using namespace rows;

// A relative error means nothing where a row cancels, so the scale is the mean of |x|, and one unit
// in the last place is allowed on top.
struct Row : UsualRow {
  double sum = 0, magnitudes = 0;

  static Tolerance tolerance(DType dtype, DataKind = {}) {
    return {dtype == DType::kF32 ? 0x1p-13 : 0x1p-10};
  }
  void add(double x, int /*sweep*/) {
    sum += x;
    magnitudes += std::abs(x);
  }
  [[nodiscard]] Expected result(std::size_t /*which*/, const Setting& s) const {
    const double mean = sum / s.length;
    return {mean,
            magnitudes / s.length + unit_in_last_place(s.dtype, mean) / tolerance(s.dtype).limit};
  }
};

// Hard rows are large throughout, as f16 sums overflow. In the others one element would hardly move
// the mean of a long row, so the last one, which tails lose, is large.
void enlarge(const TestData& data) {
  if (data.kind == DataKind::kHard) return data.scale(200);
  const float factor = std::clamp(static_cast<float>(data.dims.length) / 16, 1.0F, 4096.0F);
  const std::int64_t last = i64((data.dims.length - 1) * data.dims.inner) - data.at;
  for (std::int64_t i = std::max<std::int64_t>(last, 0); i < std::ssize(data.values); ++i)
    data.values[i] *= factor;
}

}  // namespace

Op mean_op() {
  const Parameter axes{.name = "axes",
                       .meaning = "axes to average over, such as 2:3",
                       .kind = Parameter::Kind::kText,
                       .fallback = "-1",
                       .alias = "axis"};
  return make_op<mean::Arithmetic, Row>(
      {.info = {.name = "mean",
                .summary = "Averages over neighbouring axes",
                .attributes = {axes, switch_of("keepdims", "keeping of those axes, with extent 1"),
                               choice_of("acc_dtype", "type in which the vendor's call sums",
                                         {"f32", "f16"}),
                               reuse_attribute()},
                .profiler_types = {{"ReduceMean", "ti"}, {"ReduceMeanD"}}},
       .absent_eps = 0,
       .results = {"y"},
       .call = &vendor::mean_rule(),
       .second_call = &vendor::reduce_mean_rule()},
      enlarge);
}

}  // namespace tiletune
