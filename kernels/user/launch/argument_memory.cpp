#include "kernels/user/launch/argument_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "kernels/emulator/values/numbers.h"
#include "kernels/judge/test_data.h"
#include "kernels/npu/tensor_lists.h"
#include "kernels/user/compile/driver.h"

namespace tiletune::user {
namespace {

// Mapped again and again, so that a large workspace costs only the pages that are written.
constexpr std::int64_t kGarbageBytes = 1 << 18;
// UB starts at a multiple of this, so that a pointer cut to 32 bits is an offset, as on the chip.
constexpr std::int64_t kUbSpacingBytes = std::int64_t{1} << 32;

std::system_error cannot_map() {
  return {errno, std::generic_category(), "its tensors cannot be mapped"};
}

void* mapped(std::int64_t address, std::int64_t bytes, int protection, int descriptor) {
  const int flags = MAP_PRIVATE | MAP_NORESERVE | (address == 0 ? 0 : MAP_FIXED) |
                    (descriptor < 0 ? MAP_ANONYMOUS : 0);
  void* got = mmap(std::bit_cast<void*>(address), bytes, protection, flags, descriptor, 0);
  if (got == MAP_FAILED) throw cannot_map();
  return got;
}

void nudge(DType type, std::uint64_t draw, std::uint64_t which, std::span<std::byte> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += size_bytes(type)) {
    const double share = draw == 1 ? 1 : noise(scrambled(draw, which), at);
    emu::store_number(type, emu::load_number(type, &bytes[at]) * (1 + kNudge * share), {},
                      &bytes[at]);
  }
}

void change_guesses(DType type, std::span<std::byte> bytes) {
  const bool were_zeros = std::ranges::count(bytes, std::byte{0}) == std::ssize(bytes);
  for (std::size_t at = 0; at < bytes.size(); at += size_bytes(type))
    emu::store_number(type, were_zeros ? 1 : 0, {}, &bytes[at]);
}

std::vector<std::uint64_t> shapes_of_list(const Spec& spec, const Argument& list) {
  std::vector<Shape> shapes(list.members.size());
  std::ranges::transform(list.members, shapes.begin(),
                         [&](std::size_t member) { return spec.arguments[member].shape; });
  return table_of_shapes(shapes);
}

}  // namespace

void Footprint::note(emu::Access access, Range offsets) {
  const bool reads = access == emu::Access::kRead;
  std::int64_t& end = reads ? read_end_bytes : written_end_bytes;
  end = std::max(end, offsets.end);
  if (!reads) written_bytes += offsets.size();
}

void ArgumentMemory::Mapped::read(std::int64_t offset, std::span<std::byte> into) {
  if (footprint) footprint->note(emu::Access::kRead, {offset, offset + std::ssize(into)});
  std::memcpy(into.data(), address + offset, into.size());
}

void ArgumentMemory::Mapped::write(std::int64_t offset, std::span<const std::byte> from) {
  if (footprint) footprint->note(emu::Access::kWrite, {offset, offset + std::ssize(from)});
  std::memcpy(address + offset, from.data(), from.size());
}

ArgumentMemory::ArgumentMemory(const Spec& spec, const std::deque<SharedBytes>& initial,
                               Needs needs, Filling filling)
    : spec_(spec), initial_(initial), filling_(filling), contents_(spec.arguments.size()) {
  const Workspace workspace = needs.workspace;
  const std::int64_t ub_bytes = needs.ub_bytes;
  const auto bytes_of = [&](const Argument& argument) {
    if (argument.is_list())
      return i64(sizeof(std::uint64_t) *
                 (shapes_of_list(spec, argument).size() + argument.members.size()));
    return argument.is_tensor()      ? argument.bytes()
           : argument.is_workspace() ? workspace.system_bytes + workspace.user_bytes
                                     : kStructBytes;
  };
  std::int64_t largest = 1 << 21;
  for (const Argument& argument : spec.arguments) largest = std::max(largest, bytes_of(argument));
  const int spacing_log2 =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(largest))) + 2;
  const std::int64_t all_bytes = (std::ssize(spec.arguments) + 1) << spacing_log2;
  const std::int64_t reserved_bytes = all_bytes + (ub_bytes == 0 ? 0 : 3 * kUbSpacingBytes);
  const auto origin = std::bit_cast<std::int64_t>(mapped(0, reserved_bytes, PROT_NONE, -1));
  reserved_ = {origin, origin + reserved_bytes};
  end_of_arguments_ = origin + all_bytes;
  if (ub_bytes != 0) map_ub(ub_bytes);
  memory_ = emu::GlobalMemory({origin, spacing_log2});
  memory_.forgives_reading_padding = true;
  memory_.forgives_writing_last_block = spec.is_project;
  for (const Argument& argument : spec.arguments) {
    Mapped& contents = contents_[addresses_.size()];
    const bool is_open_input = needs.writes_inputs && argument.role == Argument::Role::kInput;
    addresses_.push_back(memory_.allocate(
        argument.name, bytes_of(argument),
        argument.is_result() || argument.is_workspace() || is_open_input, &contents));
    memory_.set_remedies({argument.overrun_remedy, argument.clearing_remedy,
                          is_open_input ? spec.remedies.for_written_input : ""});
    contents.address = reinterpret_cast<std::byte*>(addresses_.back());
    if (argument.is_workspace()) user_workspace_ = addresses_.back() + workspace.system_bytes;
    if (argument.starts_undefined())
      memory_.leave_undefined(argument.is_workspace() ? workspace.system_bytes : 0);
  }
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];

    if (argument.is_workspace() && spec.is_project) addresses_[i] = user_workspace_;
    if (argument.role == Argument::Role::kAlias)
      addresses_[i] = argument.members.empty() ? nullptr : addresses_[argument.members[0]];
  }
  if (filling.garbage != std::byte{0} &&
      !garbage_.append(std::string(kGarbageBytes, static_cast<char>(filling.garbage))))
    throw cannot_map();
}

void ArgumentMemory::map_ub(std::int64_t bytes) {
  constexpr std::int64_t kSpareBytes = 4096;
  const auto all_bytes = static_cast<std::size_t>(bytes + kSpareBytes);
  ub_window_ = round_up(end_of_arguments_, kUbSpacingBytes) + kUbSpacingBytes;
  void* first = mmap(nullptr, all_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  // With no old size, this maps the same pages again.
  if (first == MAP_FAILED || mremap(first, 0, all_bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
                                    std::bit_cast<void*>(ub_window_)) == MAP_FAILED)
    throw cannot_map();
  ub_ = {static_cast<std::byte*>(first), all_bytes};
}

void ArgumentMemory::add_tables_of(const Library& library) {
  tables_.address = library.constants;
  memory_.add_constants(
      {std::bit_cast<std::int64_t>(library.constants),
       std::bit_cast<std::int64_t>(library.variables.data()) + std::ssize(library.variables)},
      &tables_);
}

void ArgumentMemory::fill() {
  constexpr int kUsable = PROT_READ | PROT_WRITE;
  for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
    const Argument& argument = spec_.arguments[i];
    const emu::Allocation& home = memory_.allocations()[i];
    const std::int64_t bytes = home.addresses.size();
    if (contents_[i].footprint) contents_[i].footprint = Footprint{};
    if (bytes == 0) continue;
    // The padding may lie on a page that the initial data lack.
    const Range padding = home.padding();
    mapped(home.addresses.begin, bytes + padding.size(), kUsable, -1);
    if (!argument.initial.empty())
      mapped(home.addresses.begin, bytes, kUsable, initial_[i].descriptor());
    if (argument.is_list()) {
      std::vector<std::uint64_t> words = shapes_of_list(spec_, argument);
      for (const std::size_t member : argument.members)
        words.push_back(std::bit_cast<std::uint64_t>(addresses_[member]));
      contents_[i].write(0, std::as_bytes(std::span(words)));
    }
    if (argument.role == Argument::Role::kTiling && spec_.is_project && argument.fields.empty()) {
      std::fill_n(contents_[i].address, bytes, filling_.garbage);
      std::ranges::copy(
          std::as_bytes(std::span(tiling_bytes)).first(std::min(i64(tiling_bytes.size()), bytes)),
          contents_[i].address);
    }
    if (filling_.changes_guesses && argument.is_guessed)
      change_guesses(argument.dtype, std::span(contents_[i].address, bytes));
    if (filling_.nudge != 0 && argument.is_read() && is_float(argument.dtype))
      nudge(argument.dtype, filling_.nudge, i, std::span(contents_[i].address, bytes));
    if (filling_.garbage == std::byte{0}) continue;
    for (std::int64_t at = home.undefined.begin; at < home.undefined.end; at += kGarbageBytes)
      mapped(at, std::min(kGarbageBytes, home.undefined.end - at), kUsable, garbage_.descriptor());
    std::fill_n(contents_[i].address + bytes, padding.size(), filling_.garbage);
  }
}

void ArgumentMemory::keep_footprints() {
  for (Mapped& contents : contents_) contents.footprint = Footprint{};
}

void ArgumentMemory::note_pointer(emu::Access access, Range addresses) const {
  const emu::Allocation* home = memory_.nearest(addresses.begin);
  if (home == nullptr) return;
  const std::int64_t origin = home->addresses.begin;
  if (auto& footprint = contents_[home - memory_.allocations().data()].footprint)
    footprint->note(access, {addresses.begin - origin, addresses.end - origin});
}

std::vector<Footprint> ArgumentMemory::footprints() const {
  std::vector<Footprint> all;
  for (const Mapped& contents : contents_) {
    if (contents.footprint) all.push_back(*contents.footprint);
  }
  return all;
}

bool ArgumentMemory::lies_in_a_struct(Range addresses) const {
  const emu::Allocation* home = memory_.nearest(addresses.begin);
  return home != nullptr && addresses.begin >= home->addresses.begin &&
         addresses.end <= home->addresses.end &&
         spec_.arguments[home - memory_.allocations().data()].is_struct();
}

}  // namespace tiletune::user
