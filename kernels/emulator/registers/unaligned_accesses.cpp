// UB is only ever touched by whole blocks. So an unaligned load takes the bytes of its first block
// from a register in which the access before it left them, and an unaligned store leaves those of
// its last block in one for the access after it.
#include <cstring>

#include "kernels/emulator/registers/accesses.h"
#include "kernels/emulator/registers/layouts.h"

namespace tiletune::emu {
namespace {

constexpr std::int64_t block_start(std::int64_t address) { return address & -kBlockBytes; }

}  // namespace

void RegisterAccesses::prepare_load(UnalignedRegister& state, std::int64_t address, Site site) {
  home_of(address, 1, {"LoadUnAlignPre", site});
  state.address = address;
  state.version =
      function_.trace().load({.address = address, .bytes = kBlockBytes}, {}, RegisterFile::kOther);
}

void RegisterAccesses::load(const UnalignedMove& instruction) {
  const auto& [state, lane_bytes, dst, second, address, advance_bytes, site] = instruction;
  const Label label{"LoadUnAlign", site};
  const UbView home = home_of(address, lane_bytes, label);
  const int bytes = second == nullptr ? kVectorBytes : 2 * kVectorBytes;
  const bool is_prepared =
      function_.is_current(state->version) && block_start(state->address) == block_start(address);
  const std::int64_t lost_bytes = is_prepared ? 0 : -address & (kBlockBytes - 1);
  if (lost_bytes != 0) {
    function_.report_forgivable(FaultCode::kRegister, site,
                                "LoadUnAlign starts at {}, but its UnalignReg does not hold that "
                                "block; call LoadUnAlignPre with this address first",
                                UbBytes{address});
  }
  state->address = address + advance_bytes;

  const Version loaded =
      function_.trace().load({.address = address, .bytes = bytes}, {state->version});
  note(Mover::kVectorLoad, {label, home, loaded, name_of(*dst)}, Span::dense(address, bytes),
       {.granule_bytes = static_cast<std::int16_t>(lane_bytes * bytes / kVectorBytes)});
  if (!function_.is_current(state->version)) state->version = loaded;
  dst->version = loaded;
  if (second != nullptr)
    dst->version = second->version = shuffle_halves(loaded, loaded, lane_bytes);
  if (!function_.computes()) return;
  Staged staged;
  Bytes from = fetch({address, address + bytes}, home, staged);
  if (lost_bytes != 0) {
    std::memmove(staged.data(), from, bytes);
    std::memset(staged.data(), std::to_integer<int>(core().garbage), lost_bytes);
    from = staged.data();
  }
  spread_over_register(second == nullptr ? LoadForm::kWhole : LoadForm::kDeinterleaved, lane_bytes,
                       from, *dst, second);
}

void RegisterAccesses::store(const UnalignedMove& instruction) {
  const auto& [state, lane_bytes, src, second, address, bytes, site] = instruction;
  const Label label{"StoreUnAlign", site};
  const int vectors = second == nullptr ? 1 : 2;
  if (bytes > std::int64_t{vectors} * kVectorBytes) {
    core().faults->abort(FaultCode::kRange, site,
                         "StoreUnAlign is to store {} B, but its register holds {}; its stride is "
                         "also the number of elements that it stores",
                         bytes, vectors * kVectorBytes);
  }
  Origin origin{label, home_of(address, lane_bytes, label), function_.read(*src, label),
                name_of(*src)};
  if (second != nullptr)
    origin.value = shuffle_halves(origin.value, function_.read(*second, label), lane_bytes);
  function_.trace().store({.address = address, .bytes = bytes}, {origin.value});
  function_.flow_out(Flow::kLanewise, static_cast<int>(bytes / vectors), origin.value);
  Staged staged;
  put_unaligned(origin, *state, {address, address + bytes},
                second != nullptr && function_.computes()
                    ? lay_out_for_ub(StoreForm::kPaired, lane_bytes, *src, second, staged.data())
                    : src->bytes);
}

void RegisterAccesses::store_squeezed(UnalignedMove instruction) {
  const Label label{"StoreUnAlign", instruction.site};
  const VectorRegister& src = *instruction.vector;
  Origin origin{label, home_of(instruction.address, instruction.lane_bytes, label),
                function_.read(src, label), name_of(src), Kind::kNominal};
  function_.trace().store({.address = instruction.address}, {origin.value});
  function_.flow_out(Flow::kShuffled, kVectorBytes, origin.value);
  note(Mover::kVectorStore, origin, Span::dense(instruction.address, 1));

  const std::int64_t end = function_.squeezed_bytes();
  const std::int64_t begin = std::exchange(squeezed_and_stored_bytes_, end);
  Range bytes{instruction.address, instruction.address};
  if (function_.computes()) bytes = {instruction.address + begin, instruction.address + end};
  if (bytes.size() > kVectorBytes) {
    core().faults->abort(
        FaultCode::kRegister, label.site,
        "Squeeze has kept {} B since the last StoreUnAlign; with STORE_REG the two "
        "must take turns",
        bytes.size());
  }
  origin.kind = Kind::kByData;
  put_unaligned(origin, *instruction.state, bytes, src.bytes);
}

void RegisterAccesses::put_unaligned(const Origin& origin, UnalignedRegister& state, Range bytes,
                                     Bytes from) {
  if (state.stream_function != function_.number()) {
    state.stream_function = function_.number();
    state.stream = static_cast<std::uint32_t>(streams_.size());
    streams_.push_back({origin, {}, false});
  }
  StoreStream& stream = streams_[state.stream];
  if (stream.held.size() != 0 && stream.held.end != bytes.begin) {
    core().faults->error(FaultCode::kRegister, origin.label.site,
                         "StoreUnAlign starts at {}, while its UnalignReg still holds the end of "
                         "the store at {}; call StoreUnAlignPost before the address jumps",
                         UbBytes{bytes.begin}, to_string(stream.latest.label.site));
    lose_held_bytes(stream);
  }
  const std::int64_t unstored = stream.held.size() == 0 ? bytes.begin : stream.held.begin;
  stream = {origin, {std::max(unstored, block_start(bytes.end)), bytes.end}, true};
  if (bytes.size() != 0) put(origin, bytes, from);
}

void RegisterAccesses::finish_stores(UnalignedRegister& state, std::int64_t address, Site site) {
  if (state.stream_function != function_.number()) {
    function_.trace().store({.bytes = kBlockBytes}, {});
    return;
  }
  StoreStream& stream = streams_[state.stream];
  function_.trace().store({.bytes = kBlockBytes}, {stream.latest.value});
  stream.is_open = false;
  if (stream.held.size() == 0) return;
  if (address != kWhereItEnded && address != stream.held.end) {
    core().faults->error(FaultCode::kRegister, site,
                         "StoreUnAlignPost is given {}, but the stores before it end at {}; pass "
                         "the pointer that StoreUnAlign has advanced",
                         UbBytes{address}, stream.held.end);
    return lose_held_bytes(stream);
  }
  Origin flush = stream.latest;
  if (flush.kind == Kind::kPlain) {
    flush.kind = Kind::kFlush;
    flush.label = {"StoreUnAlignPost", site};
    note(Mover::kVectorStore, flush, Span::dense(stream.held.begin, stream.held.size()));
  }
  stream.held = {};
}

void RegisterAccesses::lose_held_bytes(StoreStream& stream) {
  if (function_.computes()) core().ub.poison(stream.held);
  stream.held = {};
}

void RegisterAccesses::report_unfinished_stores() {
  for (StoreStream& stream : streams_) {
    if (!stream.is_open) continue;
    const Site site = stream.latest.label.site;
    if (stream.held.size() != 0) {
      core().faults->error(
          FaultCode::kRegister, site,
          "StoreUnAlign leaves {} in its UnalignReg, and they never reach UB; call "
          "StoreUnAlignPost after the last store",
          UbBytes{stream.held.begin, stream.held.end});
      lose_held_bytes(stream);
    } else if (stream.latest.kind == Kind::kByData) {
      core().faults->error(FaultCode::kRegister, site,
                           "the last bytes that Squeeze keeps may never reach UB; call "
                           "StoreUnAlignPost after the last StoreUnAlign");
    } else {
      function_.report_forgivable(FaultCode::kRegister, site,
                                  "no StoreUnAlignPost follows this store, which is harmless only "
                                  "because it ends with a block");
    }
  }
}

void RegisterAccesses::clear_squeezed(Site site) {
  if (running_core.vector_function == nullptr)
    core().clock.take(step::Scalar::kSync, {"ClearSpr", site});
  function_.squeezed_bytes() = squeezed_and_stored_bytes_ = 0;
}

std::int64_t RegisterAccesses::read_squeezed(Site site) {
  if (running_core.vector_function == nullptr) {
    const Label label{"GetSpr", site};
    core().flags.order({Pipe::kVector, Pipe::kScalar}, label);
    core().clock.take(step::Scalar::kSync, label);
  }
  return function_.squeezed_bytes();
}

}  // namespace tiletune::emu
