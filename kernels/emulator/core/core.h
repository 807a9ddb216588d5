// One emulated core: the Machine that kernels talk to.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/emulator/core/core_state.h"

namespace tiletune::emu {

// Each call takes the core's time and suspends the core if need be. meet() returns when the last
// core arrived, and the others when this one may go on.
class OtherCores {
 public:
  virtual Cycles meet(std::int64_t cores, Cycles now, Site site) = 0;
  virtual Cycles signal(std::uintptr_t flag, Cycles now, Site site) = 0;
  virtual Cycles await(std::uintptr_t flag, Cycles now, Site site) = 0;
  virtual void arrive(std::uintptr_t place, Cycles now, const RaceTracker::Known& known) = 0;
  virtual Cycles await_arrivals(std::uintptr_t place, std::int32_t arrivals, Cycles now,
                                const Label& label) = 0;
  virtual void give_way() = 0;
  virtual void declare(KernelType type) = 0;

 protected:
  ~OtherCores() = default;
};

class Core final : public Machine {
 public:
  void start(const CoreSetup& setup, OtherCores& others);
  // After the kernel has returned.
  void check_exit();
  CoreTime finish();
  [[nodiscard]] bool was_profiled() const { return profiled_; }
  [[nodiscard]] CachedLines& scalar_cache() { return state_.scalar_cache; }

  [[nodiscard]] const std::vector<Placement>& placements() const {
    return state_.queues.placements();
  }

  RegisterUnit& registers(Site site) override;

  void execute(const Elementwise& instruction) override;
  void execute(const Comparison& instruction) override;
  void execute(const Selection& instruction) override;
  void execute(const Reduction& instruction) override;
  void execute(const BlockBroadcast& instruction) override;
  void execute(const Gathering& instruction) override;
  std::int64_t execute(const Packing& instruction) override;
  void execute(const Transposition& instruction) override;
  void execute(const ListTransposition& instruction) override;
  void execute(const ImageTransposition& instruction) override;
  void execute(const Conversion& instruction) override;
  void execute(const BlockGathering& instruction) override;
  void execute(const Scattering& instruction) override;
  void execute(const Interpolation& instruction) override;
  void execute(const BlockMirroring& instruction) override;
  void execute(const Sorting& instruction) override;
  void execute(const Merging& instruction) override;
  void execute(const FieldMove& instruction) override;
  void execute(const Load& instruction) override;
  void execute(const Store& instruction) override;
  void execute(const LocalMove& instruction) override;
  void execute(const Pairing& instruction) override;
  void execute(const NestedLoad& instruction) override;
  std::uint64_t execute(const ScalarAtomic& instruction) override;

  void set_counter_mode(bool on, Site site) override;
  void set_mask(MaskArgument mask, int lane_bytes, Site site) override;
  void move_compare_register(UbView tensor, Access access, Site site) override;
  void set_dequant_scale(float scale) override;
  void set_quantiser(Quantiser quantiser, Site site) override;
  std::uint64_t read_result(ResultRegister which, Site site) override;
  void set_pad_value(std::uint64_t bits, Site site) override;
  float last_sum(Site site) override;
  void set_atomic(Atomic atomic, DType type, Site site) override;
  void set_atomic_type(DType type, Site site) override;
  void set_control_bit(ControlBit bit, bool on, Site site) override;
  bool control_bit(ControlBit bit) override;
  void set_copy_loops(Pipe pipe, const CopyLoops& loops, Site site) override;
  void reset_extended_modes() override;

  void* local_element(UbView at, int bytes, ScalarUse use, Site site) override;
  void* global_element(std::uintptr_t address, int bytes, Site site) override;
  std::uint64_t read_global(std::uintptr_t address, int bytes, ScalarPath path, Site site) override;
  void write_global(std::uintptr_t address, int bytes, std::uint64_t bits, ScalarPath path,
                    Site site) override;
  void touch_through_pointer(std::uintptr_t address, std::int64_t bytes, Access access,
                             Site site) override;
  void touch_local_through_pointer(std::int64_t address, std::int64_t bytes, Access access,
                                   Site site) override;
  void flush_scalar_cache(std::uintptr_t address, bool whole_cache) override;
  void count_scalar_sqrt() override;
  void count_arithmetic(int operations, int divisions) override;

  void barrier(Pipe pipe, Site site) override;
  void set_flag(Event event, int id, Site site) override;
  void wait_flag(Event event, int id, Site site) override;
  int free_event_id(Event event, bool reserve, Site site) override;
  void release_event_id(Event event, int id, Site site) override;
  void lock_mutex(Pipe pipe, int id, Site site) override;
  void unlock_mutex(Pipe pipe, int id, Site site) override;
  int allocate_mutex(Site site) override;
  void release_mutex(int id, Site site) override;
  void sync_all(Site site) override;
  void sync_through_memory(std::uintptr_t flags, UbView in_core, int cores, Site site) override;
  void signal_core(Signal signal, Site site) override;
  void await_core(Signal signal, Site site) override;
  void arrive(const Meeting& meeting, Site site) override;
  void await_arrivals(const Meeting& meeting, Site site) override;
  void set_cross_core_flag(bool within_block, Pipe after, int id, Site site) override;
  void wait_cross_core_flag(int id, Site site) override;
  void declare(KernelType type) override;

  void open_pipe(Site site) override;
  void reset_pipe(Site site) override;
  void close_pipe(bool drains, Site site) noexcept override;
  QueueId init_queue(QueueShape shape, Site site) override;
  UbView reserve(std::int64_t bytes, Site site) override;
  QueueId init_unplaced_queue(QueueShape shape, Site site) override;
  void place_buffer(QueueId queue, int index, UbView bytes, Site site) override;
  void settle_queue(QueueId queue, Site site) noexcept override;
  UbView plain_buffer(QueueId queue, Site site) override;
  UbView allocate(QueueId queue, Site site) override;
  void enqueue(QueueId queue, UbView tensor, Event handover, Site site) override;
  UbView dequeue(QueueId queue, Event handover, Site site) override;
  void release(QueueId queue, UbView tensor, Site site) override;
  void release_events(QueueId queue, Site site) override;
  QueueState state_of(QueueId queue, Site site) override;
  std::int32_t& user_tag(UbView tensor, Site site) override;
  UbView view_at(std::int64_t address) override;
  UbView stack_buffer() override;
  UbView place_without_pipe(std::int64_t address, std::int64_t bytes, Site site) override;

  std::uint32_t keep_shape(const void* shape, int bytes) override;
  const void* kept_shape(std::uint32_t number) override;

  void start_profile(Site site) override;
  void stop_profile(Site site) override;
  std::int64_t system_ticks() override;
  [[noreturn]] void refuse(Refusal why, const char* text, Site site) override;
  [[noreturn]] void refuse_type(const char* call, TypeSet taken, DType given, Site site) override;

 private:
  // A CrossCoreSetFlag that this core has not waited for yet.
  struct CrossCoreFlag {
    int id;
    bool within_block;
    Knowledge knowledge;
    Site site;
  };
  struct CachedWrite {
    std::int64_t address;
    MemoryFlags::Write write;
  };

  void issue_sync(const Label& label);
  Cycles leave_for_other_cores(const Label& label);
  void* locate_scalar(std::uintptr_t address, int bytes, ScalarPath path, Site site);
  float answer_probe(Site site);
  void issue_queue_operation(QueueId queue, const Label& label);
  void meet(std::int64_t cores, const Label& label);
  const Allocation& locate_flags(Range flags, bool needs_zeros, const Label& label);
  void set_signal(Signal signal, std::int32_t value, const Label& label);
  RaceTracker::Known publish_after(Pipe pipe);
  [[nodiscard]] std::uintptr_t place_of(const CrossCoreFlag& flag) const;
  std::optional<std::uint64_t> read_afresh(Range element, Site site);
  void post(CachedWrite cached);

  CoreState state_;
  OtherCores* others_ = nullptr;
  Site counter_mode_site_;
  Site atomic_site_;
  std::optional<CoreTime> stopped_;
  bool profiled_ = false;
  std::uint64_t spare_cell_ = 0;
  std::int64_t probe_reads_ = 0;
  std::vector<CrossCoreFlag> cross_core_flags_;
  std::vector<CachedWrite> cached_writes_;  // the latest few, until they are flushed
  bool has_just_flushed_ = false;
  std::deque<std::string> shapes_;
  std::map<std::string_view, std::uint32_t> shape_numbers_;
};

}  // namespace tiletune::emu
