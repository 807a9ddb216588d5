#include "kernels/npu/tensor_lists.h"

namespace tiletune {

std::vector<std::uint64_t> table_of_shapes(const std::vector<Shape>& members) {
  std::vector<std::uint64_t> words{0};
  bool ranks_differ = false;
  for (std::uint64_t index = 0; const Shape& shape : members) {
    words.push_back(index++ << 32 | shape.size());
    words.insert(words.end(), shape.begin(), shape.end());
    if (shape.empty()) words.push_back(UINT32_MAX);
    ranks_differ = ranks_differ || shape.size() != members[0].size();
  }
  if (ranks_differ) words[1] |= members.size() << 32;
  words[0] = words.size() * sizeof(std::uint64_t);
  return words;
}

std::deque<emu::StoredContents> tabulate_lists(std::span<const TensorSpec> tensors,
                                               emu::GlobalMemory& memory,
                                               std::vector<std::uint8_t*>& addresses) {
  std::deque<emu::StoredContents> tables;
  std::vector<std::uint8_t*> arguments;
  for (std::size_t next = 0; next < tensors.size();) {
    const std::string& list = tensors[next].list;
    if (list.empty()) {
      arguments.push_back(addresses[next++]);
      continue;
    }
    const std::size_t first = next;
    std::vector<Shape> shapes;
    while (next < tensors.size() && tensors[next].list == list)
      shapes.push_back(tensors[next++].shape);
    std::vector<std::uint64_t> words = table_of_shapes(shapes);
    for (std::size_t member = first; member < next; ++member)
      words.push_back(std::bit_cast<std::uint64_t>(addresses[member]));
    const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
    tables.emplace_back(std::vector(bytes.begin(), bytes.end()));
    arguments.push_back(memory.allocate(list, std::ssize(bytes), false, &tables.back()));
  }
  addresses = std::move(arguments);
  return tables;
}

}  // namespace tiletune
