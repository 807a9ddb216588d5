// The loads and stores of lanes.h.
#include "kernels/emulator/registers/access_isa.h"
#include "kernels/register_library/lanes.h"

namespace tiletune::register_library {
namespace {

emu::AccessUnit& accesses() { return emu::running_core.vector_function->access(); }
emu::Site caller_site() { return Invariants::running().site(); }

std::int64_t address_of(const Argument& tensor, std::int64_t index) {
  return tensor.view.address + index * size_bytes(tensor.type);
}

// The widest lanes that one aligned instruction unpacks elements into, or packs them from.
int unpacked_bytes(int element_bytes, int lane_bytes) {
  return std::min(lane_bytes, std::max(4, 2 * element_bytes));
}

void bar(emu::Mover earlier, emu::Mover later) {
  finish_stores();
  accesses().barrier({1U << static_cast<unsigned>(earlier), 1U << static_cast<unsigned>(later)});
}

}  // namespace

Lanes load(const Argument& from, std::int64_t index, const Strip& strip) {
  if (!from.is_tensor()) return constant(from);
  using enum emu::LoadForm;
  const std::int64_t address = address_of(from, index);
  const int element_bytes = size_bytes(from.type);
  int spacing = element_bytes;
  Lanes lanes;
  if (address % emu::kBlockBytes == 0) {
    spacing = unpacked_bytes(element_bytes, strip.lane_bytes);
    const emu::LoadForm form = spacing == element_bytes       ? kWhole
                               : spacing == 2 * element_bytes ? kWidened
                                                              : kWidenedTwice;
    accesses().load(
        emu::VectorLoad{form, element_bytes, &lanes.vector, nullptr, address, caller_site()});
  } else {
    emu::UnalignedRegister& state = Invariants::running().streams().loads;
    if (state.address != address) accesses().prepare_load(state, address, caller_site());
    accesses().load(emu::UnalignedMove{&state, element_bytes, &lanes.vector, nullptr, address,
                                       std::int64_t{strip.count} * element_bytes, caller_site()});
  }
  for (; spacing < strip.lane_bytes; spacing *= 2) {
    lanes.type = unsigned_type(spacing);
    lanes = interleaved(lanes, constant(0, lanes.type)).first;
  }
  return reinterpreted(lanes, from.type);
}

Lanes load_everywhere(const Argument& from, std::int64_t index) {
  if (!from.is_tensor()) return constant(from);
  if (size_bytes(from.type) == 8) {  // no load repeats so many bytes
    const Argument words = part_of(from, DType::kU32);
    return reinterpreted(
        interleaved(load_everywhere(words, 2 * index), load_everywhere(words, 2 * index + 1)).first,
        from.type);
  }
  Lanes lanes;
  lanes.type = from.type;
  accesses().load(emu::VectorLoad{emu::LoadForm::kBroadcast, size_bytes(from.type), &lanes.vector,
                                  nullptr, address_of(from, index), caller_site()});
  return lanes;
}

void store(const Argument& to, std::int64_t index, const Lanes& values, const Strip& strip) {
  if (!to.is_given()) return;
  using enum emu::StoreForm;
  const std::int64_t address = address_of(to, index);
  const int element_bytes = size_bytes(to.type);
  const bool is_aligned = address % emu::kBlockBytes == 0;
  const int spacing = is_aligned ? unpacked_bytes(element_bytes, strip.lane_bytes) : element_bytes;
  Lanes lanes = converted(values, to.type);
  for (int bytes = strip.lane_bytes; bytes > spacing; bytes /= 2) {
    lanes.type = unsigned_type(bytes / 2);
    lanes = even_lanes(lanes, lanes);
  }
  if (is_aligned) {
    const emu::StoreForm form = spacing == element_bytes       ? kWhole
                                : spacing == 2 * element_bytes ? kNarrowed
                                                               : kNarrowedTwice;
    const Mask mask =
        spacing == strip.lane_bytes ? strip.mask : Strip(0, strip.count, spacing).mask;
    return accesses().store(emu::VectorStore{form, spacing, &lanes.vector, nullptr, &mask.bits,
                                             address, caller_site()});
  }
  Streams& streams = Invariants::running().streams();
  if (streams.stored_to != address) finish_stores();
  const std::int64_t bytes = std::int64_t{strip.count} * element_bytes;
  accesses().store(emu::UnalignedMove{&streams.stores, element_bytes, &lanes.vector, nullptr,
                                      address, bytes, caller_site()});
  streams.stored_to = address + bytes;
}

void store_first(const Argument& to, std::int64_t index, const Lanes& values) {
  if (!to.is_given()) return;
  const Lanes lanes = converted(values, to.type);
  accesses().store(emu::VectorStore{emu::StoreForm::kFirst, size_bytes(to.type), &lanes.vector,
                                    nullptr, nullptr, address_of(to, index), caller_site()});
}

void finish_stores() {
  Streams& streams = Invariants::running().streams();
  if (streams.stored_to)
    accesses().finish_stores(streams.stores, *streams.stored_to, caller_site());
  streams.stored_to.reset();
}

void await_stores() { bar(emu::Mover::kVectorStore, emu::Mover::kVectorLoad); }
void await_loads() { bar(emu::Mover::kVectorLoad, emu::Mover::kVectorStore); }

}  // namespace tiletune::register_library
