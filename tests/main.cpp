#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Properties see the same cases in every run, unless the caller asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=40", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
