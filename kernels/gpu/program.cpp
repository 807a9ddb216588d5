#include "kernels/gpu/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/embedded.h"
#include "kernels/emulator/values/float_formats.h"
#include "kernels/gpu/index.h"

#define FUNCTION
#define UNROLLED
#define ROOM_FOR(count) 16

namespace tiletune::gpu {
namespace {

using std::fabs, std::ilogb, std::isinf, std::isnan, std::ldexp, std::max, std::min, std::rint,
    std::signbit;

// What device.cl, vectors.cl and pieces.cl give a kernel on a real device.
class WorkItem : public Program {
 public:
  explicit WorkItem(const Launch& launch) : launch_(launch) {
    for (std::int64_t i = launch.inputs.begin; i < launch.inputs.end; ++i)
      sources_.push_back(static_cast<int>(i));
  }

  std::int64_t run(Grid item, Memory& memory) final {
    arithmetic = {0, wide_};
    item_ = item;
    memory_ = &memory;
    enter();
    return arithmetic.operations;
  }

 protected:
  using uint = std::uint32_t;
  using ulong = std::uint64_t;
  using index_t = Index;
  using real_t = double;
  using src_bits = std::uint64_t;
  using dst_bits = std::uint64_t;
  using source_t = int;
  using target_t = int;
  struct src_chunk {
    std::uint64_t e[16];
  };
  using dst_chunk = src_chunk;
  using src_piece = src_chunk;

  virtual void enter() = 0;

  [[nodiscard]] const Numbers& list(const char* option) const {
    return launch_.options.find(option)->second;
  }
  [[nodiscard]] int number(const char* option) const { return static_cast<int>(list(option)[0]); }
  [[nodiscard]] std::vector<Index> table(const char* option) const {
    if (!launch_.options.contains(option)) return {};
    return {list(option).begin(), list(option).end()};
  }

  [[nodiscard]] Index global_id(int axis) const {
    return range_[axis] == 1 ? Index(0) : Index::varying(item_[axis]);
  }
  int steps(Index count) { return memory_->begin_loop(static_cast<int>(count)); }

  // Every converted element passes here, so this is where its conversion is paid for.
  [[nodiscard]] double to_real(double value) const {
    arithmetic.operations +=
        SRC_TYPE == DST_TYPE && SRC_TYPE == static_cast<int>(DType::kF32) ? 1 : 3;
    return SRC_TYPE == static_cast<int>(DType::kF64) ? value : static_cast<float>(value);
  }

  src_bits load_one(int from, Index at, int line = __builtin_LINE()) {
    src_bits bits = 0;
    memory_->read({from, at.value(), 1, false, line}, &bits);
    return bits;
  }
  void store_one(int to, Index at, dst_bits bits, int line = __builtin_LINE()) {
    memory_->write({to, at.value(), 1, false, line}, &bits);
  }
  src_chunk load_vector(int from, Index at, bool aligned, int line = __builtin_LINE()) {
    src_chunk chunk{};
    memory_->read({from, at.value(), VECTOR, aligned, line}, chunk.e);
    return chunk;
  }
  src_piece load_piece(int from, Index at, int line = __builtin_LINE()) {
    src_piece piece{};
    memory_->read({from, at.value(), PIECE, true, line}, piece.e);
    return piece;
  }
  void store_vector(int to, Index at, const dst_chunk& chunk, bool aligned,
                    int line = __builtin_LINE()) {
    memory_->write({to, at.value(), VECTOR, aligned, line}, chunk.e);
  }
  void store_pieced(int to, Index at, const dst_chunk& chunk, int line = __builtin_LINE()) {
    store_vector(to, at, chunk, true, line);
  }

  static float as_float(uint bits) { return std::bit_cast<float>(bits); }
  static double as_double(ulong bits) { return std::bit_cast<double>(bits); }
  static uint as_uint(float value) { return std::bit_cast<uint>(value); }
  static ulong as_ulong(double value) { return std::bit_cast<ulong>(value); }
  static float from_half(std::uint16_t bits) { return emu::HalfFormat::decode(bits); }
  static int to_half(double value) { return emu::HalfFormat::encode(value); }
  static int convert_int_sat_rte(double value) {
    return static_cast<int>(std::clamp<double>(rint(value), INT32_MIN, INT32_MAX));
  }

  const Launch& launch_;
  std::vector<int> sources_;
  const int SRC_TYPE = number("SRC_TYPE"), DST_TYPE = number("DST_TYPE"), RAW = number("RAW");
  const int VECTOR = number("VECTOR"), INPUT_COUNT = number("INPUT_COUNT");
  const int PIECE = launch_.options.contains("PIECE") ? number("PIECE") : 0;
  const std::vector<int> scale_bits{list("SCALE_BITS").begin(), list("SCALE_BITS").end()};

#include "kernels/gpu/convert.cl"

 private:
  const bool wide_ = number("WIDE") != 0;
  const Grid range_ = launch_.whole_groups();
  Grid item_{};
  Memory* memory_ = nullptr;
};

class RunsKernel final : public WorkItem {
 public:
  using WorkItem::WorkItem;

  [[nodiscard]] std::optional<Grid> writer_of(std::int64_t offset) const override {
    const std::int64_t width = starts.back().value();
    const std::int64_t column = offset % ROW.value() - COLUMN.value();
    if (column < 0 || column >= width) return std::nullopt;
    const std::int64_t vector = (offset / ROW.value() * width + column) / VECTOR;
    const std::int64_t group = LOCAL.value();
    return Grid{vector / (group * UNROLL) * group + vector % group, 0, 0};
  }

 private:
  void enter() override { work_item(kDestination, sources_.data()); }

  const int UNROLL = number("UNROLL"), ALIGNED = number("ALIGNED");
  const Index LOCAL = list("LOCAL")[0], ROWS = list("ROWS")[0], ROW = list("ROW")[0],
              COLUMN = list("COLUMN")[0];
  const std::vector<Index> starts = table("START_LIST");

#include "kernels/patterns/move/runs.cl"
};

// What the kernels for any layouts share.
class LaidOutKernel : public WorkItem {
 public:
  using WorkItem::WorkItem;

 protected:
  // Of an element of the destination.
  [[nodiscard]] std::int64_t coordinate_of(std::int64_t offset, int d) const {
    const auto digit = [&](std::int64_t stride, std::int64_t length) {
      return stride == 0 || length == 1 ? 0 : offset / stride % length;
    };
    const Index* row = &layouts[5 * static_cast<std::size_t>(INPUT_COUNT * RANK + d)];
    const std::int64_t block = row[0].value();
    const std::int64_t inner = row[2].value();
    return digit(row[1].value(), ceil_div(extents[d].value(), block)) * block +
           digit(row[3].value(), block / inner) * inner + digit(row[4].value(), inner);
  }
  [[nodiscard]] const Index* slot_of(int d) const {
    return &slots[3 * static_cast<std::size_t>(d)];
  }

  const int RANK = number("RANK"), AXIS = number("AXIS");
  const std::vector<Index> starts = table("START_LIST"), extents = table("EXTENT_LIST"),
                           layouts = table("LAYOUT_LIST"), slots = table("SLOT_LIST"),
                           parts = table("PART_LIST"), globals = table("GLOBAL_LIST");

#include "kernels/patterns/move/layouts.cl"
};

class CoordinatesKernel final : public LaidOutKernel {
 public:
  using LaidOutKernel::LaidOutKernel;

  [[nodiscard]] std::optional<Grid> writer_of(std::int64_t offset) const override {
    Grid item{};
    for (int d = 0; d < RANK; ++d) {
      const std::int64_t c = coordinate_of(offset, d) - (d == AXIS ? starts[0].value() : 0);
      if (c < 0 || c >= parts[d].value()) return std::nullopt;
      item[slot_of(d)[0].value()] += (d == WALKED ? c / CHUNK : c) * slot_of(d)[1].value();
    }
    return item;
  }

 private:
  void enter() override { work_item(kDestination, sources_.data()); }

  const int WALKED = number("WALKED"), CHUNK = number("CHUNK");
  const bool PLACED = launch_.options.contains("CORNER_LIST");
  const std::vector<Index> corners = table("CORNER_LIST"), spans = table("SPAN_LIST");

#include "kernels/patterns/move/coordinates.cl"
};

class GatherKernel final : public LaidOutKernel {
 public:
  using LaidOutKernel::LaidOutKernel;

  [[nodiscard]] std::optional<Grid> writer_of(std::int64_t offset) const override {
    const std::int64_t band = BAND.value();
    return Grid{(offset / SLAB.value() * band + offset % SLAB.value() % band) / VECTOR, 0, 0};
  }

 private:
  void enter() override { work_item(kDestination, sources_.data()); }

  const int UNROLL = number("UNROLL"), ALONG = number("ALONG"), BANDED = number("BANDED");
  const bool WITHIN_RUN = number("WITHIN_RUN") != 0;
  const Index SLAB = list("SLAB")[0], BAND = list("BAND")[0], HOP = list("HOP")[0];

#include "kernels/patterns/move/gather.cl"
};

class TransposeKernel final : public LaidOutKernel {
 public:
  using LaidOutKernel::LaidOutKernel;

  [[nodiscard]] std::optional<Grid> writer_of(std::int64_t offset) const override {
    std::int64_t item = 0;
    for (int d = 0; d < RANK; ++d) {
      std::int64_t c = coordinate_of(offset, d);
      if (d == AXIS) {
        const auto input =
            std::ranges::upper_bound(starts, c, {}, &Index::value) - starts.begin() - 1;
        c += item_starts[input].value() - starts[input].value();
      }
      item += c / (d == ALONG ? VECTOR : 1) / (d == ACROSS ? PIECE : 1) * slot_of(d)[1].value();
    }
    return Grid{item, 0, 0};
  }

 private:
  void enter() override { work_item(kDestination, sources_.data()); }

  const int ALONG = number("ALONG"), ACROSS = number("ACROSS");
  const std::vector<Index> item_starts = table("ITEM_START_LIST");

#include "kernels/patterns/move/transpose.cl"
};

// Our tiles and ACL's take the same list of extents, and give a work item a tile of a plane.
std::optional<Grid> tile_of(const Numbers& extents, std::int64_t offset, std::int64_t shift,
                            Grid tile) {
  const std::int64_t* to = &extents[5];
  const std::int64_t from_first = offset - to[4];
  const Grid at{from_first % to[3] % to[2], from_first % to[3] / to[2], from_first / to[3]};
  if (from_first < 0 || at[0] >= to[0] || at[1] >= to[1]) return std::nullopt;
  return Grid{(at[0] + shift) / tile[0], at[1] / tile[1], at[2]};
}

class TilesKernel final : public WorkItem {
 public:
  using WorkItem::WorkItem;

  [[nodiscard]] std::optional<Grid> writer_of(std::int64_t offset) const override {
    return tile_of(numbers_, offset, 0, {VECTOR, M0, 1});
  }

 private:
  void enter() override { work_item(kDestination, sources_.data()); }

  const int M0 = number("M0");
  const Numbers& numbers_ = list("EXTENT_LIST");
  const std::vector<Index> extents = table("EXTENT_LIST");

#include "kernels/patterns/move/tiles.cl"
};

class AclKernel final : public WorkItem {
 public:
  using WorkItem::WorkItem;

  [[nodiscard]] std::optional<Grid> writer_of(std::int64_t offset) const override {
    return tile_of(launch_.arguments, offset, (VECTOR - PARTIAL_N0) % VECTOR, {VECTOR, M0, 1});
  }

 private:
  void enter() override {
    const auto a = [&](std::size_t i) { return Index::varying(launch_.arguments[i]); };
    move_tile(kDestination, 0, {a(0), a(1), a(2), a(3), a(4), a(5), a(6), a(7), a(8), a(9), a(10)});
  }

  const int M0 = number("M0"), PARTIAL_N0 = number("PARTIAL_N0");

#include "kernels/ops/reshape/acl_reshape.cl"
};

}  // namespace

std::unique_ptr<Program> compile(const Launch& launch) {
  if (launch.kernel == "runs") return std::make_unique<RunsKernel>(launch);
  if (launch.kernel == "coordinates") return std::make_unique<CoordinatesKernel>(launch);
  if (launch.kernel == "gather") return std::make_unique<GatherKernel>(launch);
  if (launch.kernel == "transpose") return std::make_unique<TransposeKernel>(launch);
  if (launch.kernel == "tiles") return std::make_unique<TilesKernel>(launch);
  return std::make_unique<AclKernel>(launch);
}

std::string source_of(std::string_view kernel) {
  const auto text = [](std::string_view path) {
    return embedded_text(fmt::format("kernels/{}.cl", path));
  };
  const bool takes_pieces = kernel == "gather" || kernel == "transpose";
  const std::string common =
      fmt::format("{}\n{}\n{}\n", text("gpu/device"),
                  text(takes_pieces ? "gpu/pieces" : "gpu/vectors"), text("gpu/convert"));
  if (kernel == "acl_reshape") return fmt::format("{}{}", common, text("ops/reshape/acl_reshape"));
  const bool takes_layouts = takes_pieces || kernel == "coordinates";
  return fmt::format("{0}{1}{2}\n#define KERNEL {3}\n{4}", common,
                     takes_layouts ? text("patterns/move/layouts") : "",
                     text(fmt::format("patterns/move/{}", kernel)), kernel,
                     text("patterns/move/entry"));
}

}  // namespace tiletune::gpu

#undef FUNCTION
#undef UNROLLED
#undef ROOM_FOR
