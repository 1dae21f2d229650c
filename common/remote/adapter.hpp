/// @file
/// The child's side of a call. An adapter is linked with one student's file, and offers its functions:
/// @code
/// CONVLAB_ADAPTER(OFFER(conv2d), offer("convolve", convolve))
/// @endcode
#pragma once

#include <functional>
#include <typeinfo>
#include <utility>

#include "number/counted.hpp"
#include "remote/wire.hpp"

namespace convlab {

/// The child's line to the judge during one call.
class JudgeLink {
 public:
  /// Says that the arguments are unpacked, and waits for the judge to start its clock.
  virtual void await_start() = 0;
  /// Says that the student's function has returned.
  virtual void announce_return() = 0;
  /// Has the judge run a callback.
  virtual std::string ask(const std::string& question) = 0;

 protected:
  ~JudgeLink() = default;
};

/// The child's copy of one argument.
template <class T>
class Argument {
 public:
  Argument(wire::Reader& request, JudgeLink& /*judge*/) : value_(request.take<T>()) {}
  T& get() { return value_; }
  void write_back(wire::Writer& /*results*/) const {}

 private:
  T value_;
};

/// Bytes of a request, in an allocation of just their size. A vector would set and destroy them one by one,
/// which is slow under the sanitizers.
class ReceivedBytes {
 public:
  explicit ReceivedBytes(std::string_view bytes)
      : size_(bytes.size()), data_(size_ > 0 ? CacheLineAllocator<char>().allocate(size_) : nullptr) {
    bytes.copy(data_, size_);
  }
  ReceivedBytes(ReceivedBytes&& other) noexcept
      : size_(other.size_), data_(std::exchange(other.data_, nullptr)) {}
  ~ReceivedBytes() { CacheLineAllocator<char>().deallocate(data_, size_); }
  char* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  std::size_t size_;
  char* data_;
};

/// A view gets an allocation of its own and of just its size, so the sanitizer sees any overrun. Even a
/// read-only one goes back, for the judge to see that it is unchanged.
template <class T, std::size_t Rank>
class Argument<View<T, Rank>> {
 public:
  Argument(wire::Reader& request, JudgeLink& /*judge*/)
      : extents_(request.take<Extents<Rank>>()),
        strides_(request.take<Strides<Rank>>()),
        storage_(request.take_bytes(wire::span_of(extents_, strides_) * sizeof(T))) {}
  View<T, Rank> get() { return {reinterpret_cast<T*>(storage_.data()), extents_, strides_}; }
  void write_back(wire::Writer& results) const { results.append(storage_.data(), storage_.size()); }

 private:
  Extents<Rank> extents_;
  Strides<Rank> strides_;
  ReceivedBytes storage_;
};

/// A callback stays with the judge, and each call of it is a question.
template <class Result, class... Parameters>
class Argument<std::function<Result(Parameters...)>> {
 public:
  Argument(wire::Reader& request, JudgeLink& judge)
      : function_([index = request.take<std::size_t>(), &judge](Parameters... values) {
          return wire::decode<Result>(judge.ask(wire::encode(index, values...)));
        }) {}
  auto& get() { return function_; }
  void write_back(wire::Writer& /*results*/) const {}

 private:
  std::function<Result(Parameters...)> function_;
};

/// One function that a module offers.
struct Offer {
  using Erased = void (*)();

  const char* name;
  const char* signature;  ///< So that a caller with other types is refused.
  Erased function;
  void (*serve)(Erased function, wire::Reader& request, wire::Writer& results, JudgeLink& judge);
};

/// Unpacks the arguments, calls the function, and packs what goes back.
template <class Result, class... Parameters>
void serve(Offer::Erased erased, wire::Reader& request, wire::Writer& results, JudgeLink& judge) {
  const auto function = reinterpret_cast<Result (*)(Parameters...)>(erased);
  const auto call = [&](Argument<std::remove_cvref_t<Parameters>>&... arguments) {
    judge.await_start();
    if constexpr (std::is_void_v<Result>) {
      function(arguments.get()...);
      judge.announce_return();
      (arguments.write_back(results), ...);
    } else {
      const Result result = function(arguments.get()...);
      judge.announce_return();
      (arguments.write_back(results), ...);
      results.put(result);
    }
  };
  // Braces, because they unpack from left to right.
  std::tuple<Argument<std::remove_cvref_t<Parameters>>...> arguments{
      Argument<std::remove_cvref_t<Parameters>>(request, judge)...};
  std::apply(call, arguments);
}

/// Offers a function under a name.
template <class Result, class... Parameters>
Offer offer(const char* name, Result (*function)(Parameters...)) {
  return {name, typeid(Result(Parameters...)).name(), reinterpret_cast<Offer::Erased>(function),
          serve<Result, Parameters...>};
}

/// Wraps a `void` function on Real so that it returns the arithmetic that it did.
template <auto Function>
struct Counting;

/// @cond
template <class... Parameters, void (*Function)(Parameters...)>
struct Counting<Function> {
  static Counts call(Parameters... arguments) {
    counts = {};
    Function(arguments...);
    return counts;
  }
};
/// @endcond

/// The one symbol that a module exports. It returns the offers, ended by one with no name.
inline constexpr const char* adapter_symbol = "convlab_offers";

/// The offer with that name and signature, or null. `offers` is the address of #adapter_symbol.
inline const Offer* find_offer(void* offers, std::string_view name, std::string_view signature) {
  for (const Offer* entry = reinterpret_cast<const Offer* (*)()>(offers)(); entry->name != nullptr; ++entry) {
    if (entry->name == name && entry->signature == signature) return entry;
  }
  return nullptr;
}

}  // namespace convlab

/// Offers a student's function under its own name.
#define OFFER(function) ::convlab::offer(#function, function)

/// The same, returning the function's Counts.
#define OFFER_COUNTED(function) ::convlab::offer(#function, ::convlab::Counting<function>::call)

/// Defines the module's list of offers.
#define CONVLAB_ADAPTER(...)                                                           \
  extern "C" [[gnu::visibility("default")]] const ::convlab::Offer* convlab_offers() { \
    static const ::convlab::Offer offers[] = {__VA_ARGS__, {}};                        \
    return offers;                                                                     \
  }
