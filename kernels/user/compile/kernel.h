// A user's kernel with its builds, which launches with different tensors can share.
#pragma once

#include "kernels/user/compile/builds.h"
#include "kernels/user/source/tiling_keys.h"

namespace tiletune::user {

class Kernel {
 public:
  // Of the spec, only what the source of a build is made from counts. Builds are kept in `cache`.
  Kernel(std::shared_ptr<const Spec> described, std::unique_ptr<const Sources> read,
         Generation generation, const std::optional<std::filesystem::path>& cache)
      : spec(std::move(described)),
        sources(std::move(read)),
        builds(*spec, *sources, generation, cache),
        // Register code takes long to compile.
        has_constant_key_(
            needs_constant_key(*sources) ||
            (features_of(generation).vector_registers != 0 && has_many_keys(*sources))) {}

  [[nodiscard]] bool is_built_for_each_key() const {
    return has_constant_key_ || !spec->arguments_from_key.empty();
  }

  // Empty if the kernel has no such struct. Safe from any thread.
  Layout layout_of(const std::string& type, const std::string& defines) {
    const std::lock_guard lock(mutex_);
    const std::string key = defines + type;
    if (!layouts_.contains(key)) layouts_[key] = builds.layouts({type}, defines)[type];
    return layouts_[key];
  }

  // Of Builds::live_text. Safe from any thread.
  const Tokens& live_tokens(const std::string& defines) {
    const std::lock_guard lock(mutex_);
    if (!live_texts_.contains(defines)) live_texts_[defines] = builds.live_text(defines);
    return live_tokens_.try_emplace(defines, live_texts_[defines]).first->second;
  }
  const std::shared_ptr<const Spec> spec;
  const std::unique_ptr<const Sources> sources;
  Builds builds;

 private:
  bool has_constant_key_;
  std::mutex mutex_;
  std::map<std::string, Layout> layouts_;
  std::map<std::string, std::string> live_texts_;
  std::map<std::string, Tokens> live_tokens_;
};

}  // namespace tiletune::user
