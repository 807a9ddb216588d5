// AtomicAdd and the like. Cores take their turns in one of the orders that the chip might choose.
#include <algorithm>

#include "kernels/emulator/checks/gm_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune::emu {
namespace {

std::uint64_t updated_bits(const ScalarAtomic& in, std::uint64_t old_bits) {
  using enum ScalarAtomic::Kind;
  if (in.kind == kExchange) return in.bits;
  if (in.kind == kCompareExchange) return old_bits == in.expected_bits ? in.bits : old_bits;
  if (in.kind == kAdd && !is_float(in.type)) return old_bits + in.bits;
  const Number held = load_number(in.type, reinterpret_cast<const std::byte*>(&old_bits));
  const Number given = load_number(in.type, reinterpret_cast<const std::byte*>(&in.bits));
  const Number result = in.kind == kAdd   ? held + given
                        : in.kind == kMax ? std::max(held, given)
                                          : std::min(held, given);
  std::uint64_t bits = 0;
  store_number(in.type, result, {}, reinterpret_cast<std::byte*>(&bits));
  return bits;
}

}  // namespace

std::uint64_t run(CoreState& core, const ScalarAtomic& instruction) {
  static constexpr std::array kNames{"AtomicAdd", "AtomicMax", "AtomicMin", "AtomicExch",
                                     "AtomicCas"};
  const ScalarAtomic& in = instruction;
  const Label label{kNames[static_cast<std::size_t>(in.kind)], in.site};
  check_supported(core, label, core.features().scalar_atomics, in.type);
  const int bytes = size_bytes(in.type);
  const Range element{static_cast<std::int64_t>(in.address),
                      static_cast<std::int64_t>(in.address) + bytes};
  const Allocation& home = locate(core, element, Access::kWrite, bytes, label);
  check_scalar_cache(core, home, element, Access::kWrite, label);
  core.clock.take(step::Fetch{core.number_of(home), element.begin, true}, label);
  core.clock.take(step::Scalar::kRead, label);
  ++core.clock.counts().scalar_writes;
  ++core.clock.counts().cross_core;
  claim(core, home, element, GmUse::kAtomic, label);

  // As with other scalar writes, a user's memory changes in a timing run too.
  if (!core.computes() && !(core.is_users && home.contents->data() != nullptr)) return 0;
  const std::int64_t offset = element.begin - home.addresses.begin;
  std::uint64_t old_bits = 0;
  home.contents->read(offset, std::as_writable_bytes(std::span(&old_bits, 1)).first(bytes));
  const std::uint64_t bits = updated_bits(in, old_bits);
  home.contents->write(offset, std::as_bytes(std::span(&bits, 1)).first(bytes));
  return old_bits;
}

}  // namespace tiletune::emu
