#include <gtest/gtest.h>

#include <cstdlib>

#include "base/files.h"

int main(int argc, char** argv) {
  // Properties see the same cases in every run, unless the caller asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=40", 0);
  // No test reads results that another, or the user, has cached. They share compiled code, which
  // is named by its sources and would otherwise take most of their time.
  const tiletune::ScratchFolder cache;
  setenv("XDG_CACHE_HOME", cache.path.c_str(), 1);
  const std::filesystem::path builds = TILETUNE_BINARY_DIR "/tests/builds";
  std::filesystem::create_directories(builds);
  std::filesystem::create_directories(cache.path / "tiletune");
  std::filesystem::create_directory_symlink(builds, cache.path / "tiletune/kernels");
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
