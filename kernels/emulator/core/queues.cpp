#include "kernels/emulator/core/queues.h"

#include <algorithm>
#include <span>
#include <utility>

namespace tiletune::emu {
namespace {

constexpr int kMaxBuffers = 64;

Event reversed(Event event) { return {event.to, event.from}; }

}  // namespace

std::int64_t used_bytes(const std::vector<Placement>& placements) {
  std::int64_t end = 0;
  for (const Placement& one : placements)
    end = std::max(end, one.address + one.buffers * one.buffer_bytes);
  return end;
}

void Queues::reset(const Device& device, FaultLog& faults, bool is_users) {
  device_ = &device;
  faults_ = &faults;
  is_users_ = is_users;
  open_ = has_lent_stack_ = false;
  reach_bytes_ = device.usable_ub_bytes();
  used_bytes_ = own_buffers_ = first_live_buffer_ = first_live_queue_ = 0;
  buffers_.clear();
  queues_.clear();
  placements_.clear();
}

void Queues::place(Placement placement) {
  const auto [address, bytes, buffers, site] = placement;
  if (address + buffers * bytes > device_->ub_bytes) {
    faults_->abort(FaultCode::kUbFull, site, "{} x {} B on top of {} B need {} B; UB holds {} B",
                   buffers, bytes, address, address + buffers * bytes, device_->ub_bytes);
  }
  if (address + buffers * bytes > device_->usable_ub_bytes()) {
    faults_->warn(FaultCode::kUbFull, site,
                  "{} x {} B on top of {} B need {} B; a kernel may use only {} B of UB", buffers,
                  bytes, address, address + buffers * bytes, device_->usable_ub_bytes());
  }
  if (placements_.size() < kMaxBuffers) placements_.push_back(placement);
}

UbView Queues::place_without_pipe(std::int64_t address, std::int64_t bytes, Site site) {
  if (!buffers_.empty()) {
    faults_->abort(FaultCode::kLifetime, site,
                   "LocalMemAllocator and a TPipe would hand out the same bytes; use one of them");
  }
  place({address, bytes, 1, site});
  return {address, address + bytes, UbView::kUnpooled};
}

void Queues::open_pipe(Site site) {
  if (open_) {
    // Each TPipe deals out UB from its start, so no harm is done while only one has buffers.
    if (!is_users_ || used_bytes_ != 0)
      faults_->abort(FaultCode::kLifetime, site, "a second TPipe while one is live");
    faults_->warn(FaultCode::kLifetime, site,
                  "a second TPipe while one with no buffers is live; pass a pointer to the first");
  }
  open_ = true;
}

void Queues::free_all(Site site) {
  for (Buffer& buffer : buffers_) {
    const QueueShape& shape = queue(buffer.queue, site).shape;
    if (shape.depth == 0) continue;
    if (buffer.state != State::kFree) {
      faults_->warn(FaultCode::kLeak, buffer.taken_at, "the tensor at {} is never freed",
                    UbBytes{buffer.view.address, buffer.view.end});
    }
    await(buffer, buffer.event, site);
  }
  flags_.release_all_ids();
  first_live_buffer_ += static_cast<int>(buffers_.size());
  first_live_queue_ += static_cast<int>(queues_.size());
  buffers_.clear();
  queues_.clear();
  used_bytes_ = own_buffers_ = 0;
}

void Queues::close_pipe(Site site) {
  open_ = false;
  free_all(site);
}

QueueId Queues::init(QueueShape shape, Site site) {
  const QueueId id = init_unplaced(shape, site);
  own_buffers_ += shape.buffers;
  if (own_buffers_ > kMaxBuffers) {
    faults_->abort(FaultCode::kUbFull, site, "a TPipe holds at most {} buffers", kMaxBuffers);
  }
  const std::int64_t bytes = round_up(shape.buffer_bytes, kBlockBytes);
  place({used_bytes_, bytes, shape.buffers, site});
  for (Buffer& buffer : std::span(buffers_).last(shape.buffers)) {
    buffer.view.address = used_bytes_;
    buffer.view.end = used_bytes_ += bytes;
  }
  return id;
}

QueueId Queues::init_unplaced(QueueShape shape, Site site) {
  if (!open_) faults_->abort(FaultCode::kLifetime, site, "InitBuffer on a destroyed TPipe");
  if (shape.buffer_bytes == 0 || shape.buffers == 0) {
    faults_->abort(FaultCode::kUbFull, site, "InitBuffer of {} buffers of {} B allocates nothing",
                   shape.buffers, round_up(shape.buffer_bytes, kBlockBytes));
  }
  const auto id = static_cast<QueueId>(first_live_queue_ + std::ssize(queues_));
  queues_.push_back({shape, static_cast<int>(buffers_.size())});
  for (int i = 0; i < shape.buffers; ++i) {
    const int number = first_live_buffer_ + static_cast<int>(buffers_.size());
    buffers_.push_back({{0, 0, number}, id, shape.depth == 0 ? State::kHeld : State::kFree});
  }
  return id;
}

UbView Queues::reserve(std::int64_t bytes, Site site) {
  if (!open_) faults_->abort(FaultCode::kLifetime, site, "InitBufPool on a destroyed TPipe");
  bytes = round_up(bytes, kBlockBytes);
  place({used_bytes_, bytes, 1, site});
  used_bytes_ += bytes;
  return {used_bytes_ - bytes, used_bytes_, UbView::kUnpooled};
}

void Queues::place_buffer(QueueId id, int index, UbView bytes, Site site) {
  const Queue& home = queue(id, site);
  if (index < 0 || index >= home.shape.buffers) {
    faults_->abort(FaultCode::kRange, site, "the queue has the buffers 0 to {}, not {}",
                   home.shape.buffers - 1, index);
  }
  if (bytes.end > used_bytes_) place({bytes.address, bytes.end - bytes.address, 1, site});
  used_bytes_ = std::max(used_bytes_, bytes.end);
  UbView& view = buffers_[home.first_buffer + index].view;
  view = {bytes.address, bytes.end, view.buffer};
}

bool Queues::is_live(QueueId id) const {
  const int index = static_cast<int>(id) - first_live_queue_;
  return index >= 0 && index < std::ssize(queues_);
}

Queues::Queue& Queues::queue(QueueId id, Site site) {
  if (!is_live(id)) {
    faults_->abort(FaultCode::kLifetime, site,
                   "this queue or buffer is used before InitBuffer, or after its TPipe was reset");
  }
  return queues_[static_cast<int>(id) - first_live_queue_];
}

QueueState Queues::state_of(QueueId id, Site site) {
  const Queue& asked = queue(id, site);
  const auto enqueued = static_cast<std::int32_t>(asked.enqueued - asked.dequeued);
  const auto buffers = std::span(buffers_).subspan(asked.first_buffer, asked.shape.buffers);
  return {enqueued, asked.shape.depth - enqueued,
          static_cast<std::int32_t>(std::ranges::count(buffers, State::kFree, &Buffer::state))};
}

std::int32_t& Queues::user_tag(UbView tensor, Site site) {
  if (tensor.buffer < first_live_buffer_)
    faults_->abort(FaultCode::kLifetime, site, "only a tensor of a live TQue or TBuf has a tag");
  return buffers_[tensor.buffer - first_live_buffer_].user_tag;
}

// Pools may give the same bytes to several buffers, so one that is held goes first.
UbView Queues::view_at(std::int64_t address) const {
  const Buffer* home = nullptr;
  for (auto one = buffers_.rbegin(); one != buffers_.rend(); ++one) {
    if (address < one->view.address || address >= one->view.end) continue;
    if (home == nullptr || one->state == State::kHeld) home = &*one;
    if (home->state == State::kHeld) break;
  }
  if (home != nullptr) return {address, home->view.end, home->view.buffer};
  return {address, buffers_.empty() || has_lent_stack_ ? device_->ub_bytes : used_bytes_,
          UbView::kUnpooled};
}

UbView Queues::home_of(std::int64_t address) const {
  if (!buffers_.empty() || first_live_buffer_ != 0 || placements_.size() >= kMaxBuffers)
    return view_at(address);
  std::int64_t end = 0;
  for (const Placement& placement : placements_) {
    if (placement.address <= address)
      end = std::max(end, placement.address + placement.buffer_bytes);
  }
  return {address, end > address ? end : device_->ub_bytes, UbView::kUnpooled};
}

Queues::Buffer& Queues::held_buffer(QueueId id, UbView tensor, Site site) {
  if (tensor.buffer != UbView::kUnpooled &&
      (tensor.buffer < first_live_buffer_ || buffer(tensor).state != State::kHeld))
    report_not_held(tensor, site, false);
  if (tensor.buffer == UbView::kUnpooled || buffer(tensor).queue != id) {
    faults_->abort(FaultCode::kLifetime, site, "the tensor at {} is not from this queue",
                   UbBytes{tensor.address});
  }
  return buffers_[tensor.buffer - first_live_buffer_];
}

void Queues::signal(Buffer& buffer, Event event, Site site) {
  if (event.from == event.to) return;
  const int id = flags_.lowest_free_id(event, site);
  flags_.reserve_id(event, id);
  flags_.set(event, id, site);
  buffer.event = event;
  buffer.pending_event = id;
}

void Queues::await(Buffer& buffer, Event event, Site site) {
  if (const auto id = std::exchange(buffer.pending_event, std::nullopt)) {
    flags_.wait(event, *id, site);
    flags_.release_id(event, *id, site);
  }
}

UbView Queues::plain_buffer(QueueId id, Site site) {
  return buffers_[queue(id, site).first_buffer].view;
}

UbView Queues::allocate(QueueId id, Site site) {
  Queue& from = queue(id, site);
  for (int tried = 0; tried < from.shape.buffers; ++tried) {
    Buffer& buffer = buffers_[from.first_buffer + from.next_to_allocate];
    if (++from.next_to_allocate == from.shape.buffers) from.next_to_allocate = 0;
    if (buffer.state != State::kFree) continue;
    await(buffer, reversed(from.shape.handover), site);
    buffer.state = State::kHeld;
    buffer.taken_at = site;
    return buffer.view;
  }
  faults_->abort(FaultCode::kQueue, site,
                 "all {} buffers of the queue at {} are in use; free one first", from.shape.buffers,
                 UbBytes{buffers_[from.first_buffer].view.address});
}

void Queues::enqueue(QueueId id, UbView tensor, Event handover, Site site) {
  Queue& into = queue(id, site);
  Buffer& buffer = held_buffer(id, tensor, site);
  if (into.enqueued - into.dequeued == into.shape.depth) {
    faults_->abort(FaultCode::kQueue, site,
                   "EnQue of the tensor at {} exceeds the queue's depth of {}",
                   UbBytes{tensor.address}, into.shape.depth);
  }
  signal(buffer, handover, site);
  buffer.state = State::kEnqueued;
  buffer.ticket = into.enqueued++;
}

UbView Queues::dequeue(QueueId id, Event handover, Site site) {
  Queue& from = queue(id, site);
  if (from.enqueued == from.dequeued) {
    faults_->abort(FaultCode::kQueue, site, "DeQue from the queue at {}, which is empty",
                   UbBytes{buffers_[from.first_buffer].view.address});
  }
  Buffer& buffer = *std::find_if(
      buffers_.begin() + from.first_buffer, buffers_.end(),
      [&](const Buffer& b) { return b.state == State::kEnqueued && b.ticket == from.dequeued; });
  ++from.dequeued;
  await(buffer, handover, site);
  buffer.state = State::kHeld;
  return buffer.view;
}

void Queues::release(QueueId id, UbView tensor, Site site) {
  const Event event = reversed(queue(id, site).shape.handover);
  Buffer& buffer = held_buffer(id, tensor, site);
  signal(buffer, event, site);
  buffer.state = State::kFree;
}

void Queues::release_events(QueueId id, Site site) {
  const Queue& from = queue(id, site);
  for (int i = 0; i < from.shape.buffers; ++i) {
    Buffer& buffer = buffers_[from.first_buffer + i];
    if (buffer.state == State::kFree) await(buffer, reversed(from.shape.handover), site);
  }
}

// The vendor's own reaches a little further than a kernel may.
UbView Queues::stack_buffer() {
  has_lent_stack_ = true;
  reach_bytes_ = device_->ub_bytes - device_->features().stack_guard_bytes;
  return {used_bytes_, std::max(used_bytes_, reach_bytes_), UbView::kUnpooled};
}

// On the chip a queue only sets flags, and the check for hazards shows whether they still suffice.
[[gnu::noinline]] void Queues::report_not_held(UbView tensor, Site site, bool may_go_on) const {
  if (tensor.buffer == UbView::kUnset) {
    faults_->abort(FaultCode::kLifetime, site, "a tensor is used before it is given a buffer");
  }
  const char* when = "after its TPipe was reset";
  if (tensor.buffer >= first_live_buffer_) {
    when = buffer(tensor).state == State::kFree ? "after FreeTensor" : "while it is enqueued";
    if (may_go_on) {
      return faults_->warn(FaultCode::kLifetime, site, "the tensor at {} is used {}",
                           UbBytes{tensor.address}, when);
    }
  }
  faults_->abort(FaultCode::kLifetime, site, "the tensor at {} is used {}", UbBytes{tensor.address},
                 when);
}

}  // namespace tiletune::emu
