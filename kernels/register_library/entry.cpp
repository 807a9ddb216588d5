// From a call of the library to its vector function.
#include <boost/container/static_vector.hpp>
#include <cstdio>

#include "kernels/ascendc/reg/language.h"
#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

// All of a call, so that a timing run can recall an equal one.
using CallWords = boost::container::static_vector<std::uint64_t, 104>;

CallWords words_of(const FunctionCall& call) {
  CallWords words;
  const auto add = [&](auto... values) {
    (words.push_back(static_cast<std::uint64_t>(values)), ...);
  };
  const auto add_argument = [&](const Argument& one) {
    add(static_cast<int>(one.kind) << 8 | static_cast<int>(one.type));
    if (one.is_given()) add(one.bits, one.view.address, one.view.end, one.view.buffer);
  };
  std::ranges::for_each(call.operands, add_argument);
  add_argument(call.temp);
  add(call.function, call.columns, call.rows, call.pitch, call.result_pitch, call.group,
      call.panel_rows, call.is_update, call.is_packed, call.is_by_column, call.reuses_source,
      call.work_type, call.rounding, call.sharing.rows, call.sharing.columns,
      reinterpret_cast<std::uintptr_t>(call.formula));
  for (std::uint32_t axis = 0; axis < call.axes.rank; ++axis)
    add(call.axes.extents[axis], call.axes.source_extents[axis]);
  return words;
}

void run_family(const FunctionCall& call) {
  if (call.function == Function::kFormula) return run_formula(call);
  if (call.function == Function::kPhilox) return run_philox(call);
  if (call.function < Function::kSoftmax) return run_elementwise(call);
  if (call.function < Function::kRmsNorm) return run_softmax(call);
  if (call.function < Function::kReduceSum) return run_norm(call);
  if (call.function < Function::kArange) return run_reduction(call);
  call.function < Function::kQuantize ? run_move(call) : run_scaling(call);
}

void run_function(const FunctionCall& call, emu::Site site) {
  Invariants invariants(site);
  run_family(call);
  finish_stores();
}

}  // namespace

void require_temp(const FunctionCall& call, std::uint64_t bytes) {
  const std::int64_t given = std::max<std::int64_t>(call.temp.view.end - call.temp.view.address, 0);
  if (bytes <= static_cast<std::uint64_t>(given)) return;
  char text[160];
  (void)std::snprintf(text, sizeof text,
                      "the temp buffer has %lld B, and on this chip the call writes %lld B of it; "
                      "see `tiletune tmp-size`",
                      static_cast<long long>(given), static_cast<long long>(bytes));
  ascendc::lib::require(false, text);
}

}  // namespace tiletune::register_library

void tiletune::ascendc::lib::tiletune_run_in_registers(const FunctionCall& call) {
  static const char kIdentity = 0;
  register_library::require_temp(call, call.temp_bytes);
  const register_library::CallWords words = register_library::words_of(call);
  const emu::Site site = emu::caller();
  const VectorScope scope({&kIdentity, words.data(), static_cast<int>(words.size())}, site);
  if (scope.must_run()) register_library::run_function(call, site);
}
