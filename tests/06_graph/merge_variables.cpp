#include "graph/validity.hpp"
#include "tests/06_graph/graph_check.hpp"

namespace convlab::graph::merge_variables_check {

constexpr auto student_merge_variables = STUDENT(merge_variables);

enum class Skill { copies, in_place, parts };

// The commands that touch some elements, or only those that write them. An output touches them again at the
// end.
std::set<int> times_of(const Computation& computation, const Submatrix& part, bool writes_only) {
  std::set<int> times;
  for (int time = 0; time < std::ssize(computation.commands); ++time) {
    const Command& command = computation.commands[time];
    if (command.kind == Kind::allocate || command.kind == Kind::free) continue;
    if (command.target.overlaps(part)) times.insert(time);
    for (const Submatrix& source : command.sources) {
      if (!writes_only && source.overlaps(part))
        times.insert({time, command.kind == Kind::output ? 1 << 30 : time});
    }
  }
  return times;
}

bool is_plain_copy(const Command& command) {
  return command.kind == Kind::copy && command.alpha == 1;
}

// Which of the contract's conditions a command fails; empty if it is a candidate.
std::string why_no_candidate(const Computation& computation, int time) {
  const Command& command = computation.commands[time];
  const Submatrix& source = command.main_source();
  const Submatrix& target = command.target;
  if (source.rows.size() != target.rows.size() || source.cols.size() != target.cols.size())
    return "The source and the target have different shapes.";
  if (command.kind != Kind::copy && !command.calls())
    return "A command that adds needs the old values of its target.";
  if (command.calls() &&
      (!computation.behaviour(command).may_work_in_place || computation.behaviour(command).adds))
    return "This component cannot work in place in this direction.";
  if (std::ranges::count_if(command.sources, [&](const Submatrix& each) { return each.overlaps(source); }) >
      1)
    return "The main source overlaps another source of this command, which would be overwritten too.";
  if (*times_of(computation, target, false).begin() < time)
    return "The target is in use before this command. After the merge, those earlier commands use the "
           "source's elements.";
  const int last_use = *times_of(computation, source, false).rbegin();
  if (last_use == time) return {};
  if (*times_of(computation, source, true).rbegin() > time)
    return "The source is written again, and after the merge that write changes the target too.";
  if (is_plain_copy(command) && *times_of(computation, target, true).rbegin() == time) return {};
  const std::string output =
      last_use == 1 << 30 ? " The source is an output, which is in use until the end." : "";
  if (is_plain_copy(command))
    return "The target is written again, while the source is still needed." + output;
  return std::string(command.calls() ? "A component" : "A copy whose alpha is not 1") +
         " changes the values, and the source is still needed afterwards." + output;
}

std::vector<Merge> merges_at(const Computation& computation, const Command& command) {
  std::vector<Merge> merges;
  if (command.target.is_empty() || command.main_source().is_empty()) return merges;
  if (computation.is_whole(command.target)) merges.push_back({command.target.matrix, command.main_source()});
  if (computation.is_whole(command.main_source()))
    merges.push_back({command.main_source().matrix, command.target});
  return merges;
}

std::string describe(const Computation& computation, const std::vector<Merge>& merges) {
  std::vector<std::string> moves;
  moves.reserve(merges.size());
  for (const auto& [alias, storage] : merges)
    moves.push_back(fmt::format("m{} into {}", alias, to_text(computation, storage)));
  return fmt::format("{}", fmt::join(moves, " and "));
}

std::string why_harmful(const Computation& computation, const std::vector<Merge>& merges) {
  const Computation result = merged(computation, merges);
  const std::string why = why_unsound(result, result);
  return why.empty() ? why_broken(computation, result) : why;
}

Failure explain_harm(const Computation& computation, const std::vector<Merge>& merges) {
  for (const Merge& merge : merges) {
    const std::string why = why_harmful(computation, {merge});
    if (why.empty()) continue;
    const auto lands_on = [&](const Submatrix& from, const Submatrix& to) {
      return from.matrix == merge.guest && to.matrix == merge.home.matrix &&
             to.rows.begin == merge.home.rows.begin + from.rows.begin &&
             to.cols.begin == merge.home.cols.begin + from.cols.begin;
    };
    const auto cause = std::ranges::find_if(computation.commands, [&](const Command& command) {
      return (command.kind == Kind::copy || command.calls()) &&
             (lands_on(command.target, command.main_source()) ||
              lands_on(command.main_source(), command.target));
    });
    const int time =
        cause == computation.commands.end() ? -1 : static_cast<int>(cause - computation.commands.begin());
    return {.summary = fmt::format("You merge {}. After that, {}.", describe(computation, {merge}), why),
            .picture = listing(computation, time),
            .diagnosis =
                time < 0 ? "No copy or component has one of these as its source and the other as its target. "
                           "An add does not allow a merge, because it needs the old values of its target."
                         : why_no_candidate(computation, time)};
  }
  return {.summary = fmt::format("You merge {}. After that, {}.", describe(computation, merges),
                                 why_harmful(computation, merges)),
          .picture = listing(computation),
          .diagnosis =
              "These merges are safe one at a time, but not together. A merge changes the times at which the "
              "base matrix is used. Update those times after each merge, or return one merge in each round."};
}

Outcome find_missed(const Computation& computation, Skill skill) {
  const Restrictions restrictions(computation);
  const long peak = peak_bytes(computation);
  for (int time = 0; time < std::ssize(computation.commands); ++time) {
    const Command& command = computation.commands[time];
    for (const Merge& merge : merges_at(computation, command)) {
      const bool is_part = !computation.is_whole(merge.home);
      const Skill needed = is_part ? Skill::parts : is_plain_copy(command) ? Skill::copies : Skill::in_place;
      if (needed > skill || !restrictions.allow(merge) || !why_no_candidate(computation, time).empty())
        continue;
      const long lower = peak_bytes(merged(computation, {merge}));
      if (is_part && lower >= peak) continue;
      return Failure{
          .status = Status::over_budget,
          .summary = fmt::format(
              "The values are right, but you return no merge here, although c{} allows you to merge {}.{}",
              time, describe(computation, {merge}),
              lower < peak ? fmt::format(" That lowers the peak from {} to {} bytes.", peak, lower) : ""),
          .picture = listing(computation, time)};
    }
  }
  return std::nullopt;
}

Outcome play_rounds(Computation computation, Skill skill) {
  while (true) {
    computation = renumbered(tightened(computation));
    const std::vector<Merge> merges =
        student_merge_variables(computation, BruteForce(computation).analysis());
    if (merges.empty()) return find_missed(computation, skill);
    if (const std::string why = why_unmergeable(computation, merges); !why.empty())
      return Failure{.summary = "Your merges cannot be applied: " + why + ".",
                     .picture = listing(computation)};
    if (!why_harmful(computation, merges).empty()) return explain_harm(computation, merges);
    const Computation result = merged(computation, merges);
    if (peak_bytes(result) > peak_bytes(computation)) {
      return Failure{
          .status = Status::over_budget,
          .summary = fmt::format("The values are right, but merging {} raises the peak from {} to {} bytes.",
                                 describe(computation, merges), peak_bytes(computation), peak_bytes(result)),
          .picture = listing(computation),
          .diagnosis =
              "A base matrix stays allocated for as long as any of its aliases is needed. Before you merge "
              "into a part of a matrix, compute the new peak with a Profile."};
    }
    computation = result;
  }
}

// One trap each. A random computation seldom has just the right shape for them.
const std::vector<std::string> worked_ones{
    "matrix m1(2, 2), m2(2, 2); m1 = user input; m2 = m1; output m2 to user",
    R"(matrix m1(2, 2), m2(2, 2), m3(2, 2); m1 = user input; m2 = m1; m3 = user input; m3 += m1;
          m3 += m2; output m3 to user)",
    "matrix m1(2, 2), m2(2, 2); m1 = user input; m2 = m1; m1.set(1); m2 += m1; output m2 to user",
    "matrix m1(2, 2), m2(2, 2); m1 = user input; m2 = m1; m2(0:0, 0:1).set(1); m2 += m1; output m2 to user",
    "matrix m1(2, 2), m2(2, 2); m1 = user input; m2.set(1); m1 += m2; m2 = m1; output m2 to user",
    "matrix m1(2, 2), m2(2, 2); m1 = user input; relu.Propagate(NULL, m1, &m2); output m2 to user",
    "matrix m1(2, 2), m2(2, 2); m1 = user input; m2 = 0.5 * m1; output m2 to user",
    "matrix m1(2, 2), m2(2, 2); m1 = user input; m2 = 0.5 * m1; output m2 to user; output m1 to user",
    R"(matrix m1(2, 2), m2(2, 2); m1 = user input; output m1 to user; relu.Propagate(NULL, m1, &m2);
          output m2 to user)",
    R"(matrix m1(2, 2), m2(2, 2); m1 = user input; relu.Backprop(NULL, [], [], m1, NULL, &m2);
          output m2 to user)",
    R"(matrix m1(2, 2), m2(2, 2); m1 = user input; scale.Backprop(NULL, m1, [], m1, NULL, &m2);
          output m2 to user)",
    R"(matrix m1(2, 2), m2(2, 2), m3(2, 2); m1 = user input; m2 = m1; relu.Propagate(NULL, m1, &m3);
          m3 += m2; output m3 to user)",
    R"(matrix m1(1, 1), m2(2, 2), m3(2, 2), m4(2, 4); m1 = user input;
          affine.Propagate(NULL, m1, &m2); affine.Propagate(NULL, m1, &m3); m4(0:1, 0:1) = m2;
          m4(0:1, 2:3) = m3; output m4 to user)",
    R"(matrix m1(2, 2), m2(2, 2), m3(2, 2); m1 = user input; m2 = m1;
          scale.Backprop(NULL, m2, [], m1, NULL, &m3); output m3 to user)",
    R"(matrix m1(2, 2), m2(2, 2); m1 = user input; scale.Backprop(NULL, [], m1, m1, NULL, &m2);
          output m2 to user)",
    R"(matrix m1(2, 2), m2(2, 2); m1 = user input;
          scale.Backprop(NULL, m1(1:1, 0:1), [], m1, NULL, &m2); output m2 to user)",
    R"(matrix m1(2, 2), m2(2, 2); m1 = user input;
          scale.Backprop(NULL, [], m1(0:1, 1:1), m1, NULL, &m2); output m2 to user)",
    R"(matrix m1(4, 4), m2(2, 4); m1 = user input; relu.Propagate(NULL, m1(0:1, 0:3), &m2);
          affine.Backprop(NULL, m1(2:3, 0:3), [], m2, [component-pointer], NULL))",
    R"(matrix m1(1, 1), m2(4, 2), m3(3, 4); m1 = user input; affine.Propagate(NULL, m1, &m2);
          m3(0:2, 0:1) = m2(0:2, 0:1); m3(0:2, 2:3) = m2(1:3, 0:1);
          affine.Backprop(NULL, [], [], m3, NULL, &m1))",
    R"(matrix m1(2, 2), m2(2, 2); m1 = user input; m2 = m1;
          affine.Backprop(NULL, [], [], m2, [component-pointer], NULL); affine.Propagate(NULL, m1, &m2);
          output m2 to user)",
    R"(matrix m1(1, 1), m2(2, 2), m3(4, 4), m4(1, 1), m5(3, 2), m6(1, 1); m1 = user input;
          affine.Propagate(NULL, m1, &m2); affine.Propagate(NULL, m2, &m3); affine.Propagate(NULL, m3, &m4);
          m5(0:1, 0:1) = m2; affine.Propagate(NULL, m4, &m5(2:2, 0:1));
          affine.Propagate(NULL, m5, &m6); output m6 to user)",
    R"(matrix m1(1, 1), m2(5, 2), m3(5, 2), m4(5, 2); m1 = user input; affine.Propagate(NULL, m1, &m2);
          m3(0:3, 0:1) = m2(1:4, 0:1); m4(0:3, 0:1) = m2(1:4, 0:1); m3(4:4, 0:1).set(1);
          m4(4:4, 0:1).set(2); affine.Backprop(NULL, m3, [], m4, [component-pointer], NULL))",
    R"(matrix m1(4, 4), m2(3, 4), m3(1, 1); m1 = user input; m2 = m1(0:2, 0:3);
          affine.Propagate(NULL, m2, &m3); output m3 to user)",
    R"(matrix m1(4, 4), m2(1, 1), m3(4, 4); m1 = user input; m2 = m1(0:0, 0:0);
          affine.Propagate(NULL, m2, &m3); output m3 to user)"};

Outcome try_skill(Skill skill) {
  std::vector<Computation> cases = computations(worked_ones, 110, 12);
  for (Computation& network : networks(6, 2)) {
    // As if remove_zeroing had been there: these networks are then only copies and components.
    for (Command& command : network.commands)
      command.kind = command.kind == Kind::add ? Kind::copy : command.kind;
    const Computation zeroed = network;
    for (const Command& fill : zeroed.commands) {
      if (fill.kind != Kind::fill) continue;
      Computation leaner = network;
      std::erase(leaner.commands, fill);
      if (first_error(leaner).empty()) network = leaner;
    }
    cases.push_back(renumbered(network));
  }
  // A case with an error of its own would be blamed on the first merge.
  for (std::size_t i = 0; i < worked_ones.size(); ++i) REQUIRE(first_error(cases[i]).empty());
  return try_all(cases, [&](const Computation& computation) { return play_rounds(computation, skill); });
}

TEST_CASE("merge_variables: copies") {
  REQUIRE(accept(try_skill(Skill::copies)));
}

TEST_CASE("merge_variables: in place") {
  REQUIRE(accept(try_skill(Skill::in_place)));
}

TEST_CASE("merge_variables: parts") {
  REQUIRE(accept(try_skill(Skill::parts)));
}

}  // namespace convlab::graph::merge_variables_check
