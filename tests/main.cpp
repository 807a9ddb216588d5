#include <gtest/gtest.h>

#include <cstdlib>

#include "base/files.h"

int main(int argc, char** argv) {
  // Properties see the same cases in every run, unless the caller asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=40", 0);
  // No test reads what another, or the user, has cached.
  const tiletune::ScratchFolder cache;
  setenv("XDG_CACHE_HOME", cache.path.c_str(), 1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
