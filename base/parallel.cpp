#include "base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#ifdef TILETUNE_PLAIN_THREADS
#include <future>
#endif

namespace tiletune {

void with_threads(int jobs, const std::function<void()>& work) {
  if (jobs == 0) jobs = tbb::info::default_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, jobs);
  tbb::task_arena(jobs).execute(work);
}

std::size_t thread_count() { return tbb::this_task_arena::max_concurrency(); }

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
#ifdef TILETUNE_PLAIN_THREADS
  // ThreadSanitizer cannot see the synchronisation inside a prebuilt oneTBB.
  const auto every_other = [&](std::size_t first) {
    for (std::size_t i = first; i < count; i += 2) work(i);
  };
  std::future<void> odd =
      std::async(count > 1 ? std::launch::async : std::launch::deferred, every_other, 1);
  every_other(0);
  odd.get();
#elif defined(TILETUNE_SANITIZE_ADDRESS)
  // A worker that is forked while another thread is in AddressSanitizer's allocator would hang.
  for (std::size_t i = 0; i < count; ++i) work(i);
#else
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner()); });
#endif
}

}  // namespace tiletune
