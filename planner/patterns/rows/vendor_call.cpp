#include "planner/patterns/rows/vendor_call.h"

#include <fmt/core.h>

#include "base/text.h"
#include "planner/temp_sizes/answers.h"

namespace tiletune::rows {

std::optional<Defect> VendorCall::tiling_defect(const Call& call, std::int64_t budget_bytes) const {
  if (round_rows(call, budget_bytes) != 0) return std::nullopt;
  return Defect{"empty",
                fmt::format("not one row fits, and the vendor says nothing; give at least {} B",
                            with_commas(sizes(call).min_bytes))};
}

TempNeed VendorCall::answer(const Call& call) const {
  const SizeRange range = sizes(call);
  return {range.min_bytes, range.max_bytes};
}

TempSizes VendorCall::temp_sizes(const Problem& problem, const Call& call, const Device& device,
                                 Budget budget) const {
  const auto need_of = [&](std::int64_t rows, std::int64_t /*columns*/) {
    return answer(call.on(rows));
  };
  TempSizes all = temp_sizes_of({need_of, call.M, call.H, true}, problem, device, budget);
  if (const auto defect = kernel_defect(call, 1))
    all.warnings.push_back("the vendor's kernel is wrong for this shape: " + defect->cause);
  return all;
}

StockPlan VendorCall::plan(const Problem& problem, const Call& call, const Device& device,
                           Budget budget) const {
  const SizeRange range = sizes(call);
  const std::int64_t bytes = budget.value_or(range.max_bytes);
  StockPlan given{std::nullopt, "ok", {}};
  warn_if_wrapped(range, given.warnings);
  std::optional<Defect> defect = tiling_defect(call, bytes);
  if (!defect) {
    const Shape& shape = problem.shape();
    const bool is_plain = shape.size() >= 2 && shape.back() == call.H;
    const Rounds rounds{round_rows(call, bytes), bytes, is_plain ? shape.end()[-2] : call.M};
    given.tiling = {{"min_bytes", range.min_bytes}, {"max_bytes", range.max_bytes}};
    for (const Field& field : fields(call, rounds)) given.tiling->set(field.name, field.value);
    defect = kernel_defect(call, rounds.rows);
    if (!defect && call.M * call.K > UINT32_MAX)
      defect = {"overflow", "the vendor's fields have 32 bits"};
  }
  if (defect) {
    given.status = defect->status;
    given.warnings.push_back(warning_of(*defect));
  }
  warn_if_beyond_ub(device, call.M * call.K * size_bytes(problem.dtype()),
                    budget.value_or(range.min_bytes), given.warnings);
  return given;
}

std::optional<VendorCall::Flaw> VendorCall::lost_eps(const Problem& problem) {
  const auto eps = static_cast<float>(problem.attrs.real("eps"));
  if (problem.dtype() != DType::kF16 || eps > 0x1p-25) return std::nullopt;
  return Flaw{"the vendor's call takes eps as an f16, which makes it 0"};
}

std::string warning_of(const Defect& defect) {
  return fmt::format("stock is {}: {}", defect.status, defect.cause);
}

}  // namespace tiletune::rows
