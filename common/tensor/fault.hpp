/// @file
/// The ways in which an exercise stops itself: unfinished code, and misuse of a course type.
#pragma once

#include <cstddef>
#include <stdexcept>

namespace convlab {

/// Why the code stopped.
enum class FaultKind { todo, misuse };

/// What a fault throws, unless a handler takes it first.
class Fault : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Sees a fault before the stack unwinds, so that it can still find the line that raised it.
using FaultHandler = void (*)(FaultKind kind, const char* message);

/// Installs the handler for the whole process.
void set_fault_handler(FaultHandler handler);

/// Calls the handler, if there is one, then throws Fault.
[[noreturn]] void raise_fault(FaultKind kind, const char* message);

/// Reports that `index` is outside `extents`. Both have `rank` entries.
[[noreturn]] void raise_bad_index(const std::ptrdiff_t* index, const int* extents, std::size_t rank);

/// Reports that `index` is not on an axis of `extent` elements.
[[noreturn]] void raise_bad_pick(int index, int extent);

/// Reports that the range from `begin` up to `end` is not within an axis of `extent` elements.
[[noreturn]] void raise_bad_slice(int axis, int begin, int end, int extent);

/// What todo() says.
inline constexpr const char* todo_message = "This is still to be written. Delete todo() when you have.";

#if defined(__CUDA_ARCH__)
// A kernel stops at a breakpoint, which the simulator puts down to the caller's line.
#ifdef __clang__
[[gnu::nodebug]]
#endif
__host__ __device__ __forceinline__ void
todo() {
  asm volatile("brkpt;");
}
#elif defined(__CUDACC__)
__host__ __device__ void todo();
#else
/// Marks code that is still to be written, in a kernel too. Delete the call when you write it.
[[noreturn]] void todo();
#endif

}  // namespace convlab
