// The one way in which the search spreads over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace tiletune {

// Runs `work` on this many threads; 0 means all that the machine has.
void with_threads(int jobs, const std::function<void()>& work);
std::size_t thread_count();

// Runs differ a thousandfold in length, so each index is a task of its own. A thread that waits
// here takes on no unrelated work.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace tiletune
