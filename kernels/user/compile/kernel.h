// A user's kernel with its builds, which launches with different tensors can share.
#pragma once

#include "kernels/user/compile/builds.h"

namespace tiletune::user {

class Kernel {
 public:
  // Of the spec, only what the source of a build is made from counts. Builds are kept in `cache`.
  Kernel(std::shared_ptr<const Spec> described, std::unique_ptr<const Sources> read,
         Generation generation, const std::optional<std::filesystem::path>& cache)
      : spec(std::move(described)),
        sources(std::move(read)),
        builds(*spec, *sources, generation, cache) {}

  // Empty if the kernel has no such struct. Safe from any thread.
  Layout layout_of(const std::string& type, const std::string& defines) {
    const std::lock_guard lock(mutex_);
    const std::string key = defines + type;
    if (!layouts_.contains(key)) layouts_[key] = builds.layouts({type}, defines)[type];
    return layouts_[key];
  }

  const std::shared_ptr<const Spec> spec;
  const std::unique_ptr<const Sources> sources;
  Builds builds;

 private:
  std::mutex mutex_;
  std::map<std::string, Layout> layouts_;
};

}  // namespace tiletune::user
