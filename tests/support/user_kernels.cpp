#include "tests/support/user_kernels.h"

#include "kernels/emulator/values/numbers.h"
#include "readers/npy.h"

namespace tiletune::test {

std::vector<double> UsersFolder::save(const std::string& name, DType type,
                                      const std::vector<double>& values) const {
  std::vector<std::byte> bytes(values.size() * size_bytes(type));
  std::vector<double> rounded;
  for (std::byte* to = bytes.data(); const double value : values) {
    emu::store_number(type, value, {}, to);
    rounded.push_back(static_cast<double>(emu::load_number(type, to)));
    to += size_bytes(type);
  }
  write_atomically({{folder / (name + ".npy"), npy_bytes({{std::ssize(values)}, bytes}, type)}});
  return rounded;
}

}  // namespace tiletune::test
