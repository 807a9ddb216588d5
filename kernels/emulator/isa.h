// The vector core as kernels see it: plain instruction records and one abstract Machine.
// kernel_operator.h turns each Ascend C call into one of these, so the emulator is compiled once
// and no template crosses this line. Kernels include it, hence C++17 and no standard library.
#pragma once

#include <cstdint>

#include "kernels/emulator/terms.h"
#include "planner/device/feature_set.h"
#include "planner/problem/type_set.h"

namespace tiletune::emu {

// A local tensor: bytes [address, end) of UB.
struct UbView {
  static constexpr std::int32_t kUnset = -2;     // default-constructed
  static constexpr std::int32_t kUnpooled = -1;  // not from InitBuffer, so it has no life cycle

  std::int64_t address = 0;
  std::int64_t end = 0;
  std::int32_t buffer = kUnset;
};

struct Operand {
  UbView view;
  std::int32_t block_stride = 1;  // in blocks, start to start
  std::int32_t repeat_stride = kBlocksPerRepeat;
};

// How a call names its lanes.
struct MaskArgument {
  enum class Form : std::uint8_t {
    kCurrent,  // isSetMask = false
    kCount,    // count form: `low` is the signed total
    kLanes,    // scalar mask: the lowest `low` lanes
    kBits,
  };
  Form form = Form::kCurrent;
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

enum class Opcode : std::uint8_t {
  // One source.
  kExp,
  kLn,
  kAbs,
  kSqrt,
  kRsqrt,
  kReciprocal,
  kRelu,
  kNot,
  kNeg,
  kTruncate,
  kCast,
  kCopy,
  // Two sources.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAnd,
  kOr,
  kMulAddDst,
  kFusedMulAdd,
  kAddRelu,
  kSubRelu,
  kMulAddRelu,
  kPrelu,
  kAbsSub,
  kExpSub,
  kShiftLeftByLane,
  kShiftRightByLane,
  // One source and a scalar.
  kAdds,
  kMuls,
  kMaxs,
  kMins,
  kShiftLeft,
  kShiftRight,
  kAxpy,
  kLeakyRelu,
  kSubs,
  kDivs,
  kScalarSub,  // in these two the scalar comes first
  kScalarDiv,
  kAnds,
  kOrs,
  kMulsCast,
  // A scalar alone.
  kCreateVecIndex,
  kDuplicate,
};

// These four follow the order of their Ascend C counterparts.
enum class Rounding : std::uint8_t { kNone, kRint, kFloor, kCeil, kRound, kTrunc, kOdd };
enum class Relation : std::uint8_t { kLt, kGt, kEq, kLe, kGe, kNe };
enum class SelectMode : std::uint8_t { kSameBits, kScalar, kTensor };
enum class SlotOrder : std::uint8_t { kValueIndex, kIndexValue, kOnlyValue, kOnlyIndex };

struct Elementwise {
  Opcode opcode;
  DType dst_type;
  DType src_type;
  Operand dst;
  Operand src0;
  Operand src1;
  MaskArgument mask;
  std::int32_t repeats;
  std::uint64_t scalar_bits;
  Rounding rounding;  // of Cast; for ShiftRight, anything but kNone adds the last bit out
  Site site;
  bool src1_is_scalar = false;    // its first element takes the place of scalar_bits
  bool keeps_subnormals = false;  // despite Features::flushes_subnormals
};

struct Comparison {
  Relation relation;
  DType type;
  UbView bits;  // unset: the result goes to the compare register
  Operand src0;
  Operand src1;  // unset: compare with the scalar
  std::uint64_t scalar_bits;
  MaskArgument mask;
  std::int32_t repeats;
  Site site;
  bool src1_is_scalar = false;
};

struct Selection {
  SelectMode mode;
  DType type;
  bool short_form;  // takes its bits, its scalar or the bits' address from the compare register
  Operand dst;
  UbView bits;
  Operand src0;
  Operand src1;
  std::uint64_t scalar_bits;
  MaskArgument mask;
  std::int32_t repeats;
  Site site;
  bool src1_is_scalar = false;
  bool is_inverted = false;  // a set bit chooses the second operand
};

struct Reduction {
  enum class Over : std::uint8_t { kPair, kBlock, kRepeat, kAll };
  enum class Kind : std::uint8_t { kSum, kMax, kMin };

  Over over;
  Kind kind;
  DType type;
  SlotOrder order;  // kAll: kValueIndex with calIndex, else kOnlyValue
  UbView dst;
  std::int32_t dst_repeat_stride;  // in results of one repeat
  Operand src;
  UbView work;  // kAll only
  MaskArgument mask;
  std::int32_t repeats;
  Site site;
};

// Brcb.
struct BlockBroadcast {
  DType type;
  Operand dst;
  UbView src;
  std::int32_t repeats;
  Site site;
};

struct Gathering {
  DType type;
  Operand dst;
  UbView src;
  UbView offsets;
  std::uint32_t base_bytes;
  MaskArgument mask;
  std::int32_t repeats;
  Site site;
};

// GatherMask.
struct Packing {
  DType type;
  UbView dst;
  Operand src;
  std::int32_t pattern;  // 1 to 7, unless there are bits
  Operand bits;
  bool counts_lanes;  // reduceMode
  std::int64_t lanes;
  std::int32_t repeats;
  Site site;
};

struct Transposition {
  DType type;
  UbView dst;
  UbView src;
  Site site;
};

// TransDataTo5HD. Each repeat transposes sixteen blocks, which may lie anywhere.
struct ListTransposition {
  static constexpr int kRows = 16;
  struct Side {
    UbView rows[kRows];
    UbView table;  // if set, it holds the rows' addresses
    std::int32_t repeat_stride;
    bool high_half;  // of each block, for 8-bit types
  };

  DType type;
  Side dst;
  Side src;
  std::int32_t repeats;
  Site site;
};

// Transpose between NCHW and NHWC.
struct ImageTransposition {
  DType type;
  UbView dst;
  UbView src;
  UbView work;
  std::int32_t images;
  std::int32_t channels;
  std::int64_t pixels;
  bool to_channels_last;
  Site site;
};

// Casts that do more than convert, or whose lanes are not whole bytes side by side.
struct Conversion {
  enum class Kind : std::uint8_t {
    kToInt4,
    kFromInt4,
    kDequant,
    kDequantByLane,
    // Two sources.
    kAddRelu,
    kSubRelu,
    kMul,
    kAddDeqRelu,
  };

  Kind kind;
  DType dst_type;
  DType src_type;
  Operand dst;
  Operand src0;
  Operand src1;
  MaskArgument mask;
  std::int32_t repeats;
  Rounding rounding;
  bool high_half;  // of each block of dst, for CastDequant
  Site site;
};

// What SetDeqScale leaves for CastDequant from 16 bits to 8.
struct Quantiser {
  static constexpr int kOffsetBit = 37;  // a float's bits lie below it
  static constexpr int kOffsetBits = 9;
  static constexpr int kSignedBit = 46;

  std::uint64_t bits;
  UbView table;  // if set, it holds such bits for each lane of a block
};

// Gatherb.
struct BlockGathering {
  Operand dst;
  UbView src;
  UbView offsets;
  std::int32_t repeats;
  Site site;
};

struct Scattering {
  DType type;
  UbView dst;
  Operand src;
  UbView offsets;
  std::uint32_t base_bytes;
  MaskArgument mask;
  std::int32_t repeats;
  Site site;
};

// BilinearInterpolation: each of `sums` results adds up `terms` gathered, weighted repeats.
struct Interpolation {
  Operand dst;
  UbView src;
  UbView offsets;
  UbView weights;
  UbView work;
  bool weighs_blocks;  // a weight for each block, not for each repeat
  MaskArgument mask;
  std::int32_t terms;
  std::int32_t sums;
  Site site;
};

// VectorPadding.
struct BlockMirroring {
  DType type;
  Operand dst;
  Operand src;
  std::int32_t mode;
  bool right_side;
  MaskArgument mask;
  std::int32_t repeats;
  Site site;
};

// Sort32, or RpSort16 on a chip with region proposals, which has no `indices`.
struct Sorting {
  DType type;
  UbView dst;
  UbView src;
  UbView indices;
  std::int32_t repeats;
  Site site;
};

// MrgSort or MrgSort4.
struct Merging {
  static constexpr int kLists = 4;

  DType type;
  UbView dst;
  UbView lists[kLists];
  std::int32_t lengths[kLists];
  std::int32_t valid_bits;
  bool stops_at_exhaustion;
  std::int32_t repeats;
  Site site;
};

// ProposalConcat and ProposalExtract.
struct FieldMove {
  DType type;
  UbView proposals;
  Access access;  // to the proposals
  UbView elements;
  std::int32_t field;
  std::int32_t repeats;
  Site site;
};

// The registers in which an instruction leaves a result for the scalar unit.
enum class ResultRegister : std::uint8_t {
  kMerged,   // 16 bits for each list: the records that were taken from it
  kExtreme,  // the bits of a maximum or minimum, and its index in the high word
  kKept,     // the lanes that GatherMask kept
};

// `count` bursts of `bytes`; gaps run from the end of one burst to the start of the next.
struct Bursts {
  std::int64_t count;
  std::int64_t bytes;
  std::int64_t src_gap_bytes;
  std::int64_t dst_gap_bytes;
  bool byte_exact;          // DataCopyPad; otherwise `bytes` is rounded down to whole blocks
  bool is_compact = false;  // in UB they follow each other without padding
};

struct Padding {
  bool has_value = false;
  std::int32_t left_elements = 0;
  std::int32_t right_elements = 0;
  std::uint64_t value_bits = 0;
};

struct Load {
  DType type;
  UbView dst;
  std::uintptr_t src;
  Bursts bursts;
  Padding padding;
  bool bypass_l2;
  Site site;
};

struct Store {
  DType type;
  std::uintptr_t dst;
  UbView src;
  Bursts bursts;
  Site site;
};

struct LocalMove {
  UbView dst;
  UbView src;
  Bursts bursts;
  Site site;
};

// See extended_isa.h.
struct Pairing;
struct NestedLoad;
struct CopyLoops;
struct ScalarAtomic;

// The switches of the control register, each with the number of its bit.
enum class ControlBit : std::uint8_t {
  kFloatsOverflow = 48,
  kFp8KeepsNan = 50,
  kIntegersSaturate = 53,
  kCastsWrap = 59,
  kOverridesTraits = 60,  // whether the others, not its CastTrait, say if a Cast saturates
};

enum class Atomic : std::uint8_t { kNone, kAdd, kMax, kMin };
// What a scalar access does. Through a reference it cannot be seen.
enum class ScalarUse : std::uint8_t { kGet, kSet, kReference };
enum class ScalarPath : std::uint8_t { kCached, kPastCache };
enum class Refusal : std::uint8_t { kAssertion, kUnsupported, kUnemulated, kRange };

// The flag of IBSet and IBWait.
struct Signal {
  std::uintptr_t flag;
  UbView in_core;
};

// A place in global memory at which cores report. A core's nth wait there ends when `arrivals`
// cores have each reported n times.
struct Meeting {
  const char* call;
  std::uintptr_t place;
  std::int64_t bytes;
  std::int32_t arrivals;
  bool needs_zeros;
};

struct KernelType {
  std::int32_t cores_per_block = 1;
  bool is_keyed = false;  // it is declared for this tiling key, which overrides the default
};

// A TQue or TBuf. One whose producer and consumer are the same pipe orders nothing.
struct QueueShape {
  Event handover;
  std::int32_t depth;  // 0: a TBuf
  std::int32_t buffers;
  std::int64_t buffer_bytes;
};

struct QueueState {
  std::int32_t enqueued;
  std::int32_t vacancies;
  std::int32_t free_buffers;
};

// Names a queue of the live TPipe.
enum class QueueId : std::int32_t { kUnset = -1 };

class RegisterUnit;  // registers/unit.h

class Machine {
 public:
  virtual RegisterUnit& registers(Site site) = 0;  // refused on a chip that has none

  virtual void execute(const Elementwise& instruction) = 0;
  virtual void execute(const Comparison& instruction) = 0;
  virtual void execute(const Selection& instruction) = 0;
  virtual void execute(const Reduction& instruction) = 0;
  virtual void execute(const BlockBroadcast& instruction) = 0;
  virtual void execute(const Gathering& instruction) = 0;
  virtual std::int64_t execute(const Packing& instruction) = 0;  // returns the lanes kept
  virtual void execute(const Transposition& instruction) = 0;
  virtual void execute(const ListTransposition& instruction) = 0;
  virtual void execute(const ImageTransposition& instruction) = 0;
  virtual void execute(const Conversion& instruction) = 0;
  virtual void execute(const BlockGathering& instruction) = 0;
  virtual void execute(const Scattering& instruction) = 0;
  virtual void execute(const Interpolation& instruction) = 0;
  virtual void execute(const BlockMirroring& instruction) = 0;
  virtual void execute(const Sorting& instruction) = 0;
  virtual void execute(const Merging& instruction) = 0;
  virtual void execute(const FieldMove& instruction) = 0;
  virtual void execute(const Load& instruction) = 0;
  virtual void execute(const Store& instruction) = 0;
  virtual void execute(const LocalMove& instruction) = 0;
  virtual void execute(const Pairing& instruction) = 0;
  virtual void execute(const NestedLoad& instruction) = 0;
  virtual std::uint64_t execute(const ScalarAtomic& instruction) = 0;  // returns the old bits

  virtual void set_counter_mode(bool on, Site site) = 0;
  virtual void set_mask(MaskArgument mask, int lane_bytes, Site site) = 0;
  virtual void move_compare_register(UbView tensor, Access access, Site site) = 0;
  virtual void set_dequant_scale(float scale) = 0;
  virtual void set_quantiser(Quantiser quantiser, Site site) = 0;
  virtual std::uint64_t read_result(ResultRegister which, Site site) = 0;
  virtual void set_pad_value(std::uint64_t bits, Site site) = 0;
  virtual float last_sum(Site site) = 0;
  virtual void set_atomic(Atomic atomic, DType type, Site site) = 0;
  virtual void set_atomic_type(DType type, Site site) = 0;
  virtual void set_control_bit(ControlBit bit, bool on, Site site) = 0;
  virtual bool control_bit(ControlBit bit) = 0;
  virtual void set_copy_loops(Pipe pipe, const CopyLoops& loops, Site site) = 0;
  virtual void reset_extended_modes() = 0;  // the loops, and the control bits but the first

  // Scalar accesses. The pointers stay valid for the run; a timing run hands out a dummy cell.
  virtual void* local_element(UbView at, int bytes, ScalarUse use, Site site) = 0;
  virtual void* global_element(std::uintptr_t address, int bytes, Site site) = 0;
  virtual std::uint64_t read_global(std::uintptr_t address, int bytes, ScalarPath path,
                                    Site site) = 0;
  virtual void write_global(std::uintptr_t address, int bytes, std::uint64_t bits, ScalarPath path,
                            Site site) = 0;
  virtual void touch_through_pointer(std::uintptr_t address, std::int64_t bytes, Access access,
                                     Site site) = 0;
  virtual void touch_local_through_pointer(std::int64_t address, std::int64_t bytes, Access access,
                                           Site site) = 0;
  virtual void flush_scalar_cache(std::uintptr_t address, bool whole_cache) = 0;
  virtual void count_scalar_sqrt() = 0;
  virtual void count_arithmetic(int operations, int divisions) = 0;  // of one block of statements

  virtual void barrier(Pipe pipe, Site site) = 0;  // kScalar: all pipes
  virtual void set_flag(Event event, int id, Site site) = 0;
  virtual void wait_flag(Event event, int id, Site site) = 0;
  virtual int free_event_id(Event event, bool reserve, Site site) = 0;
  virtual void release_event_id(Event event, int id, Site site) = 0;
  virtual void lock_mutex(Pipe pipe, int id, Site site) = 0;
  virtual void unlock_mutex(Pipe pipe, int id, Site site) = 0;
  virtual int allocate_mutex(Site site) = 0;
  virtual void release_mutex(int id, Site site) = 0;
  virtual void sync_all(Site site) = 0;
  virtual void sync_through_memory(std::uintptr_t flags, UbView in_core, int cores, Site site) = 0;
  virtual void signal_core(Signal signal, Site site) = 0;
  virtual void await_core(Signal signal, Site site) = 0;
  virtual void arrive(const Meeting& meeting, Site site) = 0;
  virtual void await_arrivals(const Meeting& meeting, Site site) = 0;
  virtual void set_cross_core_flag(bool within_block, Pipe after, int id, Site site) = 0;
  virtual void wait_cross_core_flag(int id, Site site) = 0;
  virtual void declare(KernelType type) = 0;  // starts the launch again if it had another

  virtual void open_pipe(Site site) = 0;
  virtual void reset_pipe(Site site) = 0;
  virtual void close_pipe(bool drains, Site site) noexcept = 0;
  virtual QueueId init_queue(QueueShape shape, Site site) = 0;
  // For pools, which take bytes from the TPipe and give them to buffers themselves.
  virtual UbView reserve(std::int64_t bytes, Site site) = 0;
  virtual QueueId init_unplaced_queue(QueueShape shape, Site site) = 0;
  virtual void place_buffer(QueueId queue, int index, UbView bytes, Site site) = 0;
  virtual void settle_queue(QueueId queue, Site site) noexcept = 0;  // it may be gone
  virtual UbView plain_buffer(QueueId queue, Site site) = 0;
  virtual UbView allocate(QueueId queue, Site site) = 0;
  virtual void enqueue(QueueId queue, UbView tensor, Event handover, Site site) = 0;
  virtual UbView dequeue(QueueId queue, Event handover, Site site) = 0;
  virtual void release(QueueId queue, UbView tensor, Site site) = 0;
  virtual void release_events(QueueId queue, Site site) = 0;
  virtual QueueState state_of(QueueId queue, Site site) = 0;
  virtual std::int32_t& user_tag(UbView tensor, Site site) = 0;
  // From there to the end of the buffer that holds the address.
  virtual UbView view_at(std::int64_t address) = 0;
  virtual UbView stack_buffer() = 0;
  virtual UbView place_without_pipe(std::int64_t address, std::int64_t bytes, Site site) = 0;

  // Shapes are kept here, so that tensors stay small. No number is 0.
  virtual std::uint32_t keep_shape(const void* shape, int bytes) = 0;
  virtual const void* kept_shape(std::uint32_t number) = 0;

  // Only what lies between the two counts as the kernel's time.
  virtual void start_profile(Site site) = 0;
  virtual void stop_profile(Site site) = 0;
  virtual std::int64_t system_ticks() = 0;
  [[noreturn]] virtual void refuse(Refusal why, const char* text, Site site) = 0;
  [[noreturn]] virtual void refuse_type(const char* call, TypeSet taken, DType given,
                                        Site site) = 0;

 protected:
  ~Machine() = default;
};

// The outermost call of the high-level library that a core is in. It has no name outside of one.
struct LibraryCall {
  const char* name = nullptr;
  Site site;
};

// What Ascend C keeps in per-core globals. The chip swaps it whenever it switches cores.
struct RunningCore {
  Machine* machine = nullptr;
  void* pipe = nullptr;
  std::uint64_t tiling_key = 0;
  const Features* features = nullptr;
  LibraryCall library_call;
  RegisterUnit* vector_function = nullptr;  // null outside of one
  std::int32_t cores_per_block = 1;
  std::int32_t sub_block = 0;
  std::uint8_t* user_workspace = nullptr;
  std::uintptr_t ub_window = 0;  // the pointer to UB's first byte; its low 32 bits are zero
  std::uint16_t store_atomic_type = 0;
  bool summed_halves = false;      // in the latest count form of ReduceSum
  std::int64_t library_calls = 0;  // so far
};
// The program exports these three, so that a user's kernel sees the same ones.
[[gnu::visibility("default")]] inline thread_local RunningCore running_core;

// The line that calls a function. Within the library it is the kernel's line that called that.
[[gnu::no_sanitize_thread]] inline Site caller(const char* file = __builtin_FILE(),
                                               int line = __builtin_LINE()) {
  const LibraryCall& call = running_core.library_call;
  return call.name != nullptr ? call.site : Site{file, line};
}

}  // namespace tiletune::emu

// The vendor's compiler predefines these two, and kernels also use the names for locals.
[[gnu::visibility("default")]] inline thread_local std::int64_t block_idx = 0;
[[gnu::visibility("default")]] inline thread_local std::int64_t block_num = 0;
