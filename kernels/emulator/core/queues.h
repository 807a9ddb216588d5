// TPipe, TQue and TBuf: who owns which bytes of UB, and the events that go with a handover.
#pragma once

#include <optional>
#include <vector>

#include "kernels/emulator/core/flags.h"
#include "kernels/emulator/isa.h"
#include "kernels/emulator/profile.h"

namespace tiletune::emu {

class Queues {
 public:
  explicit Queues(Flags& flags) : flags_(flags) {}
  void reset(const Device& device, FaultLog& faults, bool is_users);

  void open_pipe(Site site);
  void free_all(Site site);
  void close_pipe(Site site);

  QueueId init(QueueShape shape, Site site);
  UbView reserve(std::int64_t bytes, Site site);
  QueueId init_unplaced(QueueShape shape, Site site);
  void place_buffer(QueueId id, int index, UbView bytes, Site site);
  [[nodiscard]] bool is_live(QueueId id) const;
  QueueState state_of(QueueId id, Site site);
  std::int32_t& user_tag(UbView tensor, Site site);
  [[nodiscard]] int depth(QueueId id, Site site) { return queue(id, site).shape.depth; }
  UbView plain_buffer(QueueId id, Site site);
  UbView allocate(QueueId id, Site site);
  void enqueue(QueueId id, UbView tensor, Event handover, Site site);
  UbView dequeue(QueueId id, Event handover, Site site);
  void release(QueueId id, UbView tensor, Site site);
  void release_events(QueueId id, Site site);
  UbView stack_buffer();
  UbView place_without_pipe(std::int64_t address, std::int64_t bytes, Site site);
  [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }

  // The kernel's part of UB.
  [[nodiscard]] std::int64_t reach_bytes() const { return reach_bytes_; }
  [[nodiscard]] UbView view_at(std::int64_t address) const;
  // The same, and without a TPipe to the end of what LocalMemAllocator gave.
  [[nodiscard]] UbView home_of(std::int64_t address) const;
  // A tensor may be shorter than its buffer.
  [[nodiscard]] std::int64_t end_of_buffer(UbView tensor) const {
    return tensor.buffer < first_live_buffer_ ? tensor.end : buffer(tensor).view.end;
  }

  // The kernel may only use a tensor while it holds it.
  [[nodiscard]] bool is_held(UbView tensor) const {
    return tensor.buffer == UbView::kUnpooled ||
           (tensor.buffer >= first_live_buffer_ && buffer(tensor).state == State::kHeld);
  }
  void check_held(UbView tensor, Site site) const {
    if (!is_held(tensor)) report_not_held(tensor, site, is_users_);
  }

 private:
  enum class State : std::uint8_t { kFree, kHeld, kEnqueued };

  struct Buffer {
    UbView view;
    QueueId queue;
    State state;
    Site taken_at{};
    std::int32_t user_tag = -1;
    Event event{};
    std::optional<int> pending_event{};  // of EnQue while enqueued, of FreeTensor while free
    std::int64_t ticket = 0;             // its place in line while enqueued
  };

  struct Queue {
    QueueShape shape;
    int first_buffer;
    int next_to_allocate = 0;
    std::int64_t enqueued = 0;
    std::int64_t dequeued = 0;
  };

  [[nodiscard]] const Buffer& buffer(UbView tensor) const {
    return buffers_[tensor.buffer - first_live_buffer_];
  }
  Queue& queue(QueueId id, Site site);
  Buffer& held_buffer(QueueId id, UbView tensor, Site site);
  void place(Placement placement);
  void signal(Buffer& buffer, Event event, Site site);
  void await(Buffer& buffer, Event event, Site site);
  void report_not_held(UbView tensor, Site site, bool may_go_on) const;

  Flags& flags_;
  const Device* device_ = nullptr;
  FaultLog* faults_ = nullptr;
  bool is_users_ = false;
  bool open_ = false;
  bool has_lent_stack_ = false;
  std::int64_t reach_bytes_ = 0;
  int own_buffers_ = 0;  // pools count theirs themselves
  std::int64_t used_bytes_ = 0;
  // Ids keep counting across TPipe::Reset, so that a stale one is recognised.
  int first_live_buffer_ = 0;
  int first_live_queue_ = 0;
  std::vector<Buffer> buffers_;
  std::vector<Queue> queues_;
  std::vector<Placement> placements_;
};

}  // namespace tiletune::emu
