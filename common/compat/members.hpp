// C++ has no alias for a member, so a member that was renamed declares its former name with one of these.
#pragma once

#define CONVLAB_FORMER_METHOD(former, present)              \
  template <class... Arguments>                             \
  auto former(Arguments&&... arguments) const {             \
    return present(static_cast<Arguments&&>(arguments)...); \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define CONVLAB_FORMER_ENUMERATOR(former, present) former = present

// Declares both names, for one value that starts as zero. Compilers let a union's members be read in turn.
#define CONVLAB_RENAMED_MEMBER(Type, present, former) \
  union {                                             \
    Type present{};                                   \
    Type former;                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
