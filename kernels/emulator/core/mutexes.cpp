#include "kernels/emulator/core/mutexes.h"

namespace tiletune::emu {

void Mutexes::reset(FaultLog& faults, int offered) {
  faults_ = &faults;
  offered_ = offered;
  if (offered != 0) mutexes_ = {};
}

Mutexes::Mutex& Mutexes::find(int id, Site site) {
  if (offered_ == 0) faults_->abort(FaultCode::kUnsupported, site, "this chip has no Mutex");
  if (id < 0 || id >= kMutexIds) {
    faults_->abort(FaultCode::kRange, site, "mutexes have the ids 0 to {}, not {}", offered_ - 1,
                   id);
  }
  if (id >= offered_)
    faults_->warn(FaultCode::kEvent, site, "the system reserves the mutexes from {} up", offered_);
  return mutexes_[id];
}

void Mutexes::lock(Pipe pipe, int id, Site site) {
  Mutex& mutex = find(id, site);
  if (mutex.is_locked) {
    faults_->abort(FaultCode::kEvent, site,
                   "mutex {} is locked again before an Unlock for the Lock at {}", id,
                   to_string(mutex.site));
  }
  // A pipe never waits for itself here; that takes a PipeBarrier.
  if (mutex.holder && *mutex.holder != pipe) {
    clock_.take(step::Wait{{*mutex.holder, pipe}, kEventIds + id}, {"wait", site});
    hazards_.learn(pipe, mutex.knowledge);
  }
  mutex.holder = pipe;
  mutex.is_locked = true;
  mutex.site = site;
}

void Mutexes::unlock(Pipe pipe, int id, Site site) {
  Mutex& mutex = find(id, site);
  if (!mutex.is_locked || mutex.holder != pipe) {
    faults_->abort(FaultCode::kEvent, site, "mutex {} is unlocked by a pipe that does not hold it",
                   id);
  }
  for (const Pipe next : kPipes) {
    if (next != pipe) clock_.take(step::Set{{pipe, next}, kEventIds + id}, {});
  }
  mutex.knowledge = hazards_.publish(pipe);
  mutex.is_locked = false;
}

int Mutexes::allocate(Site site) {
  for (int id = 0; id < offered_; ++id) {
    if (!std::exchange(mutexes_[id].is_allocated, true)) return id;
  }
  faults_->abort(FaultCode::kEvent, site, "all {} mutexes are in use", offered_);
}

void Mutexes::release(int id, Site site) { find(id, site).is_allocated = false; }

void Mutexes::report_locked() {
  for (int id = 0; id < offered_; ++id) {
    if (!mutexes_[id].is_locked) continue;
    faults_->error(FaultCode::kEvent, mutexes_[id].site,
                   "mutex {} is never unlocked; the next kernel would wait for it forever", id);
  }
}

}  // namespace tiletune::emu
