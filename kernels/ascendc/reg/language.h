// Vector functions: the only places where registers exist.
#pragma once

#include "kernels/ascendc/reg/types.h"

#ifndef __simd_vf__
#define __simd_vf__ __aicore__
#define __simd_callee__ __aicore__
#endif
#ifndef __local_mem__
#define __local_mem__
#endif
#define __no_simd_vf_fusion__

// The statement that follows is a vector function.
#define __VEC_SCOPE__                                                                          \
  if (const tiletune::ascendc::VectorScope tiletune_vector_scope{{}, tiletune::emu::caller()}; \
      false) {                                                                                 \
  } else

namespace tiletune::ascendc {

// A vector function lasts as long as this. One inside another is part of it.
class VectorScope {
 public:
  VectorScope(const emu::FunctionKey& key, emu::Site site) {
    if (emu::running_core.vector_function != nullptr) return;
    emu::RegisterUnit& unit = core().registers(site);
    must_run_ = unit.begin(key, site);
    if (must_run_) opened_ = &unit;
  }
  VectorScope(const VectorScope&) = delete;
  VectorScope& operator=(const VectorScope&) = delete;
  ~VectorScope() noexcept(false) {
    if (opened_ != nullptr) opened_->end();
  }

  [[nodiscard]] bool must_run() const { return must_run_; }

 private:
  emu::RegisterUnit* opened_ = nullptr;
  bool must_run_ = true;
};

// The arguments of a call, as far as they tell it from others.
template <int kMostWords>
class ArgumentWords {
 public:
  template <class Parameter>
  void add(const std::remove_reference_t<Parameter>& argument) {
    using Value = std::remove_reference_t<Parameter>;
    constexpr bool kMayChange = std::is_reference_v<Parameter> && !std::is_const_v<Value>;
    if constexpr (std::is_pointer_v<Value>) {
      const auto address = reinterpret_cast<std::uintptr_t>(argument);
      const bool is_in_ub = address == 0 || address - emu::running_core.ub_window <= UINT32_MAX;
      is_complete_ &= is_in_ub && !kMayChange;
      words_[count_++] = address;
    } else if constexpr (std::is_trivially_copyable_v<Value> && !kMayChange) {
      if (!std::is_empty_v<Value>) __builtin_memcpy(&words_[count_], &argument, sizeof argument);
      count_ += words_of<Value>();
    } else {
      is_complete_ = false;
    }
  }

  [[nodiscard]] emu::FunctionKey key(const void* function) const {
    return {is_complete_ ? function : nullptr, words_, count_};
  }

 private:
  template <class Value>
  static constexpr int words_of() {
    return (sizeof(Value) + 7) / 8;
  }

  std::uint64_t words_[kMostWords + 1] = {};
  int count_ = 0;
  bool is_complete_ = true;
};

// What follows a pack of parameters can have no default, so the caller's line comes in with the
// conversion of the first argument.
template <class Parameter>
struct FirstArgument {
  template <class Given>
  FirstArgument(Given&& given, emu::Site where = emu::caller())
      : value(static_cast<Given&&>(given)), site(where) {}

  std::conditional_t<std::is_const_v<std::remove_reference_t<Parameter>>, std::decay_t<Parameter>,
                     Parameter>
      value;
  emu::Site site;
};

template <class Function>
struct FirstParameter {};
template <class Result, class First, class... Others>
struct FirstParameter<Result (*)(First, Others...)> {
  using Type = First;
};

template <auto kFunction, class... Parameters, class Result>
void call_vector_function(emu::Site site, Result (* /*function*/)(Parameters...),
                          typename std::enable_if<true, Parameters>::type... arguments) {
  static char identity;
  ArgumentWords<(0 + ... + ((sizeof(Parameters) + 7) / 8))> words;
  (words.template add<Parameters>(arguments), ...);
  const VectorScope scope(words.key(&identity), site);
  if (scope.must_run()) kFunction(arguments...);
}

}  // namespace tiletune::ascendc

template <auto kFunction, class... Others>
void asc_vf_call(tiletune::ascendc::FirstArgument<
                     typename tiletune::ascendc::FirstParameter<decltype(kFunction)>::Type>
                     first,
                 Others&&... others) {
  tiletune::ascendc::call_vector_function<kFunction>(first.site, kFunction, first.value, others...);
}

template <auto kFunction>
void asc_vf_call(tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::call_vector_function<kFunction>(site, kFunction);
}

namespace AscendC {

template <auto kFunction, class... Others>
void VF_CALL(tiletune::ascendc::FirstArgument<
                 typename tiletune::ascendc::FirstParameter<decltype(kFunction)>::Type>
                 first,
             Others&&... others) {
  tiletune::ascendc::call_vector_function<kFunction>(first.site, kFunction, first.value, others...);
}

}  // namespace AscendC
