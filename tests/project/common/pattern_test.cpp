#include "system/pattern.hpp"

#include "tests/judge/catch.hpp"

namespace convlab::pattern_test {

TEST_CASE("a match is of the whole text, and a search finds a part") {
  const Pattern number(R"((-)?(\d+)())");
  CHECK(!number.match("a 12"));
  const Match found = number.search("a 12 -3");
  CHECK(found.position == 2);
  CHECK(found[2] == "12");
  CHECK(!found.has(1));
  CHECK(found.has(3));
  CHECK(number.match("-3")[1] == "-");
  CHECK(number.search("none")[2].empty());
}

TEST_CASE("a pattern may ignore the case of letters") {
  CHECK(!Pattern("zip").match("ZIP"));
  CHECK(Pattern("zip", Pattern::Case::ignored).match("ZIP"));
}

TEST_CASE("every match is replaced, and a dollar in the text stays") {
  CHECK(Pattern(R"((\S+)=(\S+))").replace(" a=$2 b=c ", "$2:$1$") == " $2:a$ c:b$ ");
  CHECK(Pattern("x*").replace("axb", "-") == "-a--b-");
}

}  // namespace convlab::pattern_test
