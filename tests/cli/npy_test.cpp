#include "readers/npy.h"

#include <gmock/gmock.h>

#include "base/errors.h"
#include "base/files.h"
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

std::string npy_of(const std::string& descr, const std::string& element) {
  return npy_file("{'descr': '" + descr + "', 'fortran_order': False, 'shape': (1,)}", element);
}

TEST(Npy, TypesThatNumPyLacksArriveAsBits) {
  for (const std::string& file : {npy_of("<u2", "\xc0\x3f"), npy_of("<i2", "\xc0\x3f"),
                                  npy_of(">u2", "\x3f\xc0"), npy_of("|V2", "\xc0\x3f")}) {
    EXPECT_THAT(parse_npy(file, "a.npy", DType::kBf16).bytes,
                ElementsAre(std::byte{0xc0}, std::byte{0x3f}));
  }
  EXPECT_THAT(parse_npy(npy_of("|u1", "\x38"), "a.npy", DType::kF8E4M3).bytes,
              ElementsAre(std::byte{0x38}));
}

TEST(Npy, RefusesWhatWouldBecomeAnotherNumber) {
  const auto refuses = [](const std::string& file, DType wanted, const char* cause) {
    EXPECT_THAT([&] { parse_npy(file, "a.npy", wanted); },
                testing::ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses(npy_of("<u2", "\xc0\x3f"), DType::kF16, "bits of 16-bit floats");
  refuses(npy_of("<i2", "\7\0"s), DType::kBf16, "look like numbers");
  refuses(npy_of("<f4", "\0\0\x80\x47"s), DType::kF16, "65536 does not fit f16");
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
