// Philox 4x32, of Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011). Each
// lane has a counter of four words, which become four numbers.
#include <array>

#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

constexpr int kWords = 4;
using Counters = std::array<Lanes, kWords>;

Counters counters_after(const FunctionCall& call, const Lanes& steps) {
  Counters words;
  Lanes carry = steps;
  for (int i = 0; i < kWords; ++i) {
    words[i] = constant(call.operands[1 + i]) + carry;
    if (i + 1 < kWords) carry = choose(words[i] < carry, constant(1, DType::kU32), 0);
  }
  return words;
}

void scramble(const FunctionCall& call, Counters& words) {
  auto first_key = static_cast<std::uint32_t>(call.operands[5].bits);
  auto second_key = static_cast<std::uint32_t>(call.operands[6].bits);
  for (std::uint64_t round = 0; round < call.operands[7].bits; ++round) {
    const auto [first_low, first_high] = wide_product(words[0], 0xd2511f53U);
    const auto [third_low, third_high] = wide_product(words[2], 0xcd9e8d57U);
    words = {third_high ^ words[1] ^ first_key, third_low, first_high ^ words[3] ^ second_key,
             first_low};
    first_key += 0x9e3779b9U;
    second_key += 0xbb67ae85U;
  }
}

// The words of each lane come to lie side by side.
Counters in_order(const Counters& words) {
  const auto [even_front, even_back] = interleaved(words[0], words[2]);
  const auto [odd_front, odd_back] = interleaved(words[1], words[3]);
  const auto [first, second] = interleaved(even_front, odd_front);
  const auto [third, fourth] = interleaved(even_back, odd_back);
  return {first, second, third, fourth};
}

// The low 23 bits are the fraction of a float from 1 to below 2.
Lanes as_fraction(const Lanes& bits) {
  return reinterpreted((bits & 0x7fffffU) | 0x3f800000U, DType::kF32) - 1;
}

}  // namespace

void run_philox(const FunctionCall& call) {
  const Argument& y = call.operands[0];
  const Run run{call.rows * call.columns};
  const Lanes lanes = reinterpreted(counting(DType::kI32), DType::kU32);
  const std::uint32_t row_counters = call.columns / kWords,
                      skipped_counters = (call.pitch - call.columns) / kWords;
  repeat((run.strips() + kWords - 1) / kWords, [&](std::uint32_t turn) {
    Lanes steps = lanes + turn * run.piece;
    if (call.rows > 1 && skipped_counters != 0)
      steps = multiply_add(steps / row_counters, skipped_counters, steps);
    Counters words = counters_after(call, steps);
    scramble(call, words);
    words = in_order(words);
    for (std::uint32_t nth = turn * kWords; nth < std::min(run.strips(), (turn + 1) * kWords);
         ++nth) {
      const Strip strip = run.strip(nth);
      const Lanes& bits = words[nth % kWords];
      store(y, strip.at, is_float(y.type) ? as_fraction(bits) : bits, strip);
    }
  });
}

}  // namespace tiletune::register_library
