// The sanitizers call these before they print, so a student gets one sentence in place of a trace.
#include <fcntl.h>
#include <sanitizer/asan_interface.h>

#include <cstdint>

#include "remote/child_program/crash_handler.hpp"

// NOLINTBEGIN(clang-diagnostic-reserved-identifier, readability-identifier-naming): ASan's names.
extern "C" {

void __ubsan_get_current_report_data(const char** kind, const char** message, const char** file,
                                     unsigned* line, unsigned* column, char** address);

// Signals are ours to handle. Fresh heap memory is filled with NaN, so that reading it shows.
const char* __asan_default_options() {
  return "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
         "detect_stack_use_after_return=0:malloc_fill_byte=255:max_malloc_fill_size=16777216:"
         "quarantine_size_mb=32:malloc_context_size=0";
}

void __asan_on_error() {
  const int size = static_cast<int>(__asan_get_report_access_size());
  const bool is_write = __asan_get_report_access_type() == 1;
  convlab::stop(convlab::StopReason::bad_access, __asan_get_report_description(), is_write ? -size : size);
}

void __ubsan_on_report() {
  const char* kind = nullptr;
  const char* message = nullptr;
  const char* file = nullptr;
  unsigned line = 0;
  unsigned column = 0;
  char* address = nullptr;
  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  convlab::stop(convlab::StopReason::undefined_behaviour, message);
}
}
// NOLINTEND(clang-diagnostic-reserved-identifier, readability-identifier-naming)

namespace {

// AddressSanitizer prints a rule before it calls the hook, which would pass for the student's output.
[[gnu::constructor]] void silence_reports() {
  const std::intptr_t sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
  __sanitizer_set_report_fd(reinterpret_cast<void*>(sink));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace
