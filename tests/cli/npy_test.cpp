#include "results/npy.h"

#include <gmock/gmock.h>

#include "kernels/host/files.h"
#include "planner/errors.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string npy_file(const std::string& header, const std::string& data) {
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::vector<float> floats_of(const NpyArray& array) {
  const auto* first = reinterpret_cast<const float*>(array.bytes.data());
  return {first, first + array.bytes.size() / sizeof(float)};
}

TEST(Npy, ReadsEitherByteOrderAndFortranOrder) {
  const NpyArray array =
      parse_npy(npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }",
                         "\0\1\0\4\0\2\0\5\0\3\xff\xff"s),
                "a.npy", DType::kF32);
  EXPECT_EQ(array.shape, (Shape{2, 3}));
  EXPECT_THAT(floats_of(array), ElementsAre(1, 2, 3, 4, 5, -1));
}

TEST(Npy, RefusesWhatItCannotRead) {
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1,2,3\n", "no .npy file"},
           {"PK\3\4", ".npz"},
           {npy_file("{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "x"),
            "no plain number"},
           {npy_file("{'descr': '<f4', 'fortran_order': False, 'shape': (9,)}", "1234"),
            "takes 36 B"},
           {npy_file("{'descr': '<f4', 'fortran_order': False}", ""), "shape: it is missing"}}) {
    EXPECT_THAT([&bytes = bytes] { parse_npy(bytes, "a.npy", DType::kF32); },
                testing::ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST(Npy, RunNormalisesTheUsersArray) {
  const ScratchFolder folder;
  const std::vector<float> x{1, 3, 1, 3, 10, 10, 30, 30};
  const auto bytes = std::as_bytes(std::span(x));
  write_atomically(
      {{folder / "x.npy", npy_bytes({{1, 2, 4}, {bytes.begin(), bytes.end()}}, DType::kF32)}});
  const std::string line = "run groupnorm --dtype f16 --groups 2 --input x=" + folder / "x.npy";
  ASSERT_EQ(command(line + " --shape 1x2x4 --save " + folder / "out").code, 0);
  const auto saved = [&](const std::string& name) {
    return parse_npy(contents(folder / name), name, DType::kF32);
  };
  EXPECT_EQ(saved("out/out.npy").shape, (Shape{1, 2, 4}));
  EXPECT_THAT(floats_of(saved("out/out.npy")), ElementsAre(-1, 1, -1, 1, -1, -1, 1, 1));
  EXPECT_THAT(floats_of(saved("out/mean.npy")), ElementsAre(2, 20));
  EXPECT_THAT(command(line + " --shape 1x4x2").err, HasSubstr("it is (1x2x4), but x is 1x4x2"));
}

}  // namespace
}  // namespace tiletune::test
