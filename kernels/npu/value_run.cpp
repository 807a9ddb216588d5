#include "kernels/npu/value_run.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/judge/element_codec.h"

namespace tiletune {
namespace {

constexpr std::int64_t kChunkElements = 4096;

// The scalar unit may read and write an element in parts.
using ElementBytes = std::array<std::byte, sizeof(std::uint64_t)>;

// Calls visit(Range) for the sampled parts of `elements`, in pieces that stay in the host's cache.
template <class Visitor>
void for_each_sampled(const Sample& sample, const TensorSpec& spec, Range elements, Visitor visit) {
  const auto in_chunks = [&](Range part) {
    for (std::int64_t at = part.begin; at < part.end; at += kChunkElements) {
      visit(Range{at, std::min(part.end, at + kChunkElements)});
    }
  };
  if (sample.units.empty() || spec.unit_elements == 0) return in_chunks(elements);
  for (const Range units : sample.units) {
    in_chunks({std::max(elements.begin, units.begin * spec.unit_elements),
               std::min(elements.end, units.end * spec.unit_elements)});
  }
}

class Input final : public emu::Contents {
 public:
  Input(const NpuSubject& subject, const ValueRequest& request, const TensorSpec& spec,
        std::size_t id)
      : generate_(subject.kernels.generator(subject.problem, request.kind)),
        request_(request),
        spec_(spec),
        id_(id) {
    if (request.inputs != nullptr && request.inputs->contains(spec.name)) {
      given_ = &request.inputs->at(spec.name);
    }
  }

  void read(std::int64_t offset, std::span<std::byte> into) override {
    give_up_if_late(Purpose::kProof);  // a reference may read a long row at one go
    const int step = size_bytes(spec_.dtype);
    if (std::ssize(into) < step) {
      ElementBytes whole{};
      read(round_down(offset, step), std::span(whole).first(step));
      std::copy_n(whole.begin() + offset % step, into.size(), into.begin());
      return;
    }
    const Range elements{offset / step, (offset + std::ssize(into)) / step};
    if (!request_.sample.units.empty()) std::ranges::fill(into, std::byte{0});
    for_each_sampled(request_.sample, spec_, elements, [&](Range part) {
      encode_elements(spec_.dtype, exact(part), &into[(part.begin - elements.begin) * step]);
    });
  }

  // The emulator refuses writes to an input before they get here.
  void write(std::int64_t /*offset*/, std::span<const std::byte> /*from*/) override {}

  void read_values(std::int64_t first, std::span<float> values) {
    bytes_.resize(values.size() * size_bytes(spec_.dtype));
    read(first * size_bytes(spec_.dtype), bytes_);
    decode_elements(spec_.dtype, bytes_.data(), values);
  }

 private:
  std::span<const float> exact(Range part) {
    if (given_ != nullptr) return std::span(*given_).subspan(part.begin, part.size());
    const std::span<float> values = std::span(chunk_).first(part.size());
    if (request_.inputs != nullptr && spec_.neutral) {
      std::ranges::fill(values, *spec_.neutral);
    } else {
      generate_(id_, part.begin, values);
    }
    return values;
  }

  Generator generate_;
  const ValueRequest& request_;
  const TensorSpec& spec_;
  std::size_t id_;
  const std::vector<float>* given_ = nullptr;
  std::array<float, kChunkElements> chunk_{};
  std::vector<std::byte> bytes_;
};

class Output final : public emu::Contents {
 public:
  Output(Reference& reference, const ValueRequest& request, const TensorSpec& spec, std::size_t id,
         bool saturate, ValueResult& result)
      : reference_(reference),
        request_(request),
        spec_(spec),
        id_(id),
        judge_(spec, reference.tolerance(request.kind), saturate),
        result_(result) {
    if (!request.keep_tensors) return;
    if (spec.updates) {
      kept_ = result.updated[spec.name] = result.tensors[spec.name];
    } else {
      kept_ = result.tensors[spec.name] = std::vector(element_count(spec.shape), NAN);
    }
  }

  // Results are not kept, so a kernel that reads one back gets poison.
  void read(std::int64_t /*offset*/, std::span<std::byte> into) override {
    std::ranges::fill(into, emu::kPoison);
  }

  void write(std::int64_t offset, std::span<const std::byte> from) override {
    const int step = size_bytes(spec_.dtype);
    if (std::ssize(from) < step) return write_part(offset, from);
    const Range elements{offset / step, (offset + std::ssize(from)) / step};
    for_each_sampled(request_.sample, spec_, elements, [&](Range part) {
      const std::span<float> got = std::span(got_).first(part.size());
      decode_elements(spec_.dtype, &from[(part.begin - elements.begin) * step], got);
      reference_.expect(id_, part.begin, std::span(expected_).first(part.size()),
                        std::span(scales_).first(part.size()));
      judge_.compare(part.begin, got, expected_.data(), scales_.data(), result_);
      if (request_.keep_tensors) std::ranges::copy(got, kept_.begin() + part.begin);
    });
  }

  // Judges the element that was last written in parts, with poison for those that it lacks.
  void finish_element() {
    if (!unfinished_at_) return;
    write(*std::exchange(unfinished_at_, {}),
          std::span(unfinished_).first(size_bytes(spec_.dtype)));
  }

 private:
  void write_part(std::int64_t offset, std::span<const std::byte> from) {
    const std::int64_t first = round_down(offset, size_bytes(spec_.dtype));
    if (unfinished_at_ != first) {
      finish_element();
      unfinished_at_ = first;
      unfinished_.fill(emu::kPoison);
    }
    std::ranges::copy(from, unfinished_.begin() + (offset - first));
  }

  Reference& reference_;
  const ValueRequest& request_;
  const TensorSpec& spec_;
  std::size_t id_;
  Judge judge_;
  ValueResult& result_;
  std::span<float> kept_;
  std::optional<std::int64_t> unfinished_at_;
  ElementBytes unfinished_{};
  std::array<float, kChunkElements> got_{};
  std::array<double, kChunkElements> expected_{};
  std::array<double, kChunkElements> scales_{};
};

// An input that the kernel changes in place, perhaps several times and by atomic stores.
class Updated final : public emu::Contents {
 public:
  Updated(emu::Contents& before, std::int64_t bytes) : before_(before), bytes_(bytes) {}

  void read(std::int64_t offset, std::span<std::byte> into) override {
    for_each_part({offset, offset + std::ssize(into)}, [&](std::int64_t at, auto held) {
      std::ranges::copy(held, into.begin() + (at - offset));
    });
  }

  void write(std::int64_t offset, std::span<const std::byte> from) override {
    for_each_part({offset, offset + std::ssize(from)}, [&](std::int64_t at, auto held) {
      std::copy_n(from.begin() + (at - offset), held.size(), held.begin());
    });
  }

  // They will be judged, even if the kernel has not touched them.
  void include(Range bytes) {
    for_each_part(bytes, [](std::int64_t /*at*/, auto /*held*/) {});
  }

  void store_in(emu::Contents& output) const {
    for (const auto& [offset, page] : pages_) output.write(offset, page);
  }

 private:
  static constexpr std::int64_t kPageBytes = 512;

  template <class Visitor>
  void for_each_part(Range bytes, Visitor visit) {
    for (std::int64_t at = bytes.begin; at < bytes.end;) {
      const std::int64_t first = round_down(at, kPageBytes);
      const std::int64_t end = std::min(bytes.end, first + kPageBytes);
      const auto [page, is_new] = pages_.try_emplace(first, std::min(kPageBytes, bytes_ - first));
      if (is_new) before_.read(first, page->second);
      visit(at, std::span(page->second).subspan(at - first, end - at));
      at = end;
    }
  }

  emu::Contents& before_;
  std::int64_t bytes_;
  std::map<std::int64_t, std::vector<std::byte>> pages_;  // by their first byte
};

}  // namespace

std::vector<std::unique_ptr<emu::Contents>> contents_for_timing(const NpuSubject& subject,
                                                                std::span<const TensorSpec> specs) {
  static const ValueRequest kPlainData;
  std::vector<std::unique_ptr<emu::Contents>> contents(specs.size());
  for (std::size_t id = 0; id < specs.size(); ++id) {
    if (specs[id].use == TensorSpec::Use::kIndices)
      contents[id] = std::make_unique<Input>(subject, kPlainData, specs[id], id);
  }
  return contents;
}

ValueResult run_values(const NpuSubject& subject, const Candidate& candidate,
                       const ValueRequest& request) {
  const std::vector<TensorSpec> specs = subject.kernels.tensors(subject.problem, candidate);
  ValueResult result;
  std::vector<std::unique_ptr<emu::Contents>> contents;
  const InputReader read = [&](std::size_t id, std::int64_t first, std::span<float> values) {
    static_cast<Input&>(*contents[id]).read_values(first, values);
  };
  const auto reference = subject.kernels.reference(subject.problem, candidate, read);

  for (const TensorSpec& spec : specs) {
    const std::size_t id = contents.size();
    if (spec.updates) {
      contents.push_back(std::make_unique<Updated>(*contents[*spec.updates], spec.bytes()));
    } else if (spec.role == TensorSpec::Role::kOutput) {
      contents.push_back(
          std::make_unique<Output>(*reference, request, spec, id, subject.device.saturate, result));
    } else if (spec.role == TensorSpec::Role::kWorkspace) {
      contents.push_back(
          std::make_unique<emu::StoredContents>(std::vector(spec.bytes(), emu::kPoison)));
    } else {
      contents.push_back(std::make_unique<Input>(subject, request, spec, id));
      if (!request.keep_tensors) continue;
      result.tensors[spec.name].resize(element_count(spec.shape));
      read(id, 0, result.tensors[spec.name]);
    }
  }
  // The user's data may lie well outside the range that was costed.
  const std::int64_t patience = request.inputs != nullptr ? 1 << 15 : 0;
  result.run = subject.execute(
      candidate,
      {.cores = request.sample.cores, .contents = contents, .extra_probe_reads = patience});

  reference->update_with(request.sample.updates);
  for (std::size_t id = 0; id < specs.size(); ++id) {
    const TensorSpec& spec = specs[id];
    if (!spec.updates) {
      if (spec.role == TensorSpec::Role::kOutput)
        static_cast<Output&>(*contents[id]).finish_element();
      continue;
    }
    auto& updated = static_cast<Updated&>(*contents[id]);
    const int step = size_bytes(spec.dtype);
    for (const Range due : reference->updated(id))
      updated.include({due.begin * step, due.end * step});
    Output output(*reference, request, spec, id, subject.device.saturate, result);
    updated.store_in(output);
  }
  return result;
}

}  // namespace tiletune
