// Data races in C++ exercises.

#include "curriculum/installation.hpp"
#include "io/json.hpp"
#include "remote/race_report.hpp"
#include "sandbox/sandbox.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::races_full_test {

// conv1d with that body, which may call dot(q) for output q.
std::string conv1d_with(const std::string& body) {
  return R"(#include <atomic>
#include <cstring>
#include <future>
#include <mutex>
#include <thread>
#include <sched.h>
#include "01_naive/naive.hpp"
void convlab::naive::conv1d(View<const float, 1> input, View<const float, 1> filter, View<float, 1> output) {
  const int Q = output.extent(0);
  const int S = filter.extent(0);
  const auto dot = [&](int q) {
    float total = 0;
    for (int s = 0; s < S; ++s) total += input(q + s) * filter(s);
    return total;
  };)" + body +
         "\n}\n";
}

int line_with(const std::string& text, const char* mark) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, text.find(mark)), '\n'));
}

struct Race {
  const char* variable;
  const char* cure;
  const char* body;  // The line that writes is marked.
};

const std::vector<Race> races{
    {"`sum`", "declared outside", R"(
  float sum;
#pragma omp parallel for
  for (int q = 0; q < Q; ++q) {
    sum = dot(q);  // Here.
    output(q) = sum;
  })"},
    {"`sum`", "static or global", R"(
#pragma omp parallel for schedule(dynamic)
  for (int q = 0; q < Q; ++q) {
    static float sum;
    sum = dot(q);  // Here.
    output(q) = sum;
  })"},
    {"`patch`", "static or global", R"(
#pragma omp parallel for schedule(guided)
  for (int q = 0; q < Q; ++q) {
    static std::vector<float> patch(4096);
    std::memcpy(patch.data(), &input(q), S * sizeof(float));  // Here.
    output(q) = dot(q);
  })"},
    {"`output`", "same element", R"(
  for (int q = 0; q < Q; ++q) output(q) = 0;
#pragma omp parallel for
  for (int s = 0; s < S; ++s) {
    for (int q = 0; q < Q; ++q) output(q) += input(q + s) * filter(s);  // Here.
  })"},
    {"`last`", "declared outside", R"(
  float last = 0;
#pragma omp parallel shared(last)
#pragma omp single
  for (int q = 0; q < Q; ++q) {
#pragma omp task
    {
      last = dot(q);  // Here.
      output(q) = last;
    }
  })"},
    {"`next`", "declared outside", R"(
  int next = 0;
  const auto work = [&] {
    for (int q = 0; (q = next++) < Q;) output(q) = dot(q);  // Here.
  };
  std::jthread one(work);
  std::jthread other(work);)"},
};

TEST_CASE("a race is faulty, with its variable and lines, on one core too") {
  const Fixture fixture;
  for (const Race& race : races) {
    const std::string text = conv1d_with(race.body);
    const Verdict verdict = fixture.judge_text("conv1d", text);
    if (!is_available(verdict)) return;
    INFO(shown(verdict));
    REQUIRE(verdict.status() == Status::faulty);
    CHECK(verdict.points == 0);
    CHECK(contains(verdict.failure->summary, race.variable));
    CHECK(contains(verdict.failure->diagnosis, race.cure));
    CHECK(verdict.failure->location.line == line_with(text, "// Here."));
    CHECK(verdict.failure->other_line > 0);

    const ProcessResult alone =
        run({.arguments = {"taskset", "--cpu-list", std::to_string(sched_getcpu()), convlab_program(),
                           "check", "conv1d", "--json", "--work", fixture.work()}},
            {.cpu_seconds = 120, .wall_seconds = 600});
    REQUIRE_SAYS(parse_json(alone.output)[0]["message"].get<std::string>(), race.variable);
  }
}

const std::string ordered_in_every_way = R"(
  std::vector<float> sums(Q);
#pragma omp parallel
  {
    static thread_local float own;
#pragma omp for schedule(dynamic, 2)
    for (int q = 0; q < Q; ++q) own = dot(q), sums[q] = own;
#pragma omp for
    for (int q = Q - 1; q >= 0; --q) output(q) = sums[q];
#pragma omp single
    for (int q = 0; q < Q; ++q) {
#pragma omp task depend(out : sums.data()[q])
      sums[q] = 0;
#pragma omp task depend(inout : sums.data()[q])
      sums[q] += dot(q);
    }
#pragma omp sections
    {
#pragma omp section
      output(0) = sums[Q - 1];
#pragma omp section
      sums.reserve(1);
    }
  }
  int visits = 0;
  int atomic_visits = 0;
  float total = 0;
  float parts[2] = {};
#pragma omp parallel for reduction(+ : total, parts[:2]) collapse(2) schedule(guided)
  for (int q = 0; q < Q; ++q) {
    for (int s = 0; s < 2; ++s) {
      total += 1;
      parts[s] += 1;
#pragma omp critical
      ++visits;
#pragma omp atomic
      ++atomic_visits;
    }
  }
  int last = 0;
#pragma omp parallel for ordered schedule(dynamic) lastprivate(last)
  for (int q = 0; q < Q; ++q) {
    last = q;
#pragma omp ordered
    ++visits;
  }
#pragma omp parallel
#pragma omp single
#pragma omp taskloop shared(sums)
  for (int q = 0; q < Q; ++q) sums[q] = dot(q);
  std::atomic<int> next = 0;
  std::mutex guard;
  const auto work = [&] {
    for (int q = 0; (q = next++) < Q;) {
      output(q) = sums[q];
      const std::lock_guard lock(guard);
      visits += last;
    }
  };
  auto helper = std::async(std::launch::async, work);
  std::thread(work).join();
  helper.get();)";

TEST_CASE("no way of ordering threads draws a false alarm, confined or not") {
  const Fixture fixture;
  const Verdict verdict = fixture.judge_text("conv1d", conv1d_with(ordered_in_every_way));
  if (!is_available(verdict)) return;
  INFO(shown(verdict));
  CHECK(verdict.status() == Status::passed);

  if (!has_file(helper_path("confine"))) return;
  const Isolation isolation;
  const auto confined_status = [&] {
    const Sandbox sandbox(isolation, *verdict.exercise);
    return judge(*verdict.exercise, fixture.work(), 1, Device::simulator, &sandbox).status();
  };
  CHECK(confined_status() == Status::passed);
  fixture.write("conv1d", conv1d_with(races.front().body));
  CHECK(confined_status() == Status::faulty);
}

TEST_CASE("a file that starts no threads is not built for the race detector") {
  const Verdict verdict = Fixture().judge_text("conv1d", solution_of("conv1d"));
  REQUIRE(verdict.module);
  CHECK(!verdict.module->starts_threads);
}

TEST_CASE("the variable that a line changes is found from a column") {
  const auto at = [](const std::string& line, const char* mark, bool is_in_call = false) {
    return changed_variable(line, static_cast<int>(line.find(mark)) + 1, is_in_call);
  };
  CHECK(at("a = 1; b = 2;", "= 2") == "b");
  CHECK(at("grid.rows[f(i)]->cell(j, k) += x;", "+=") == "grid");
  CHECK(at("for (p = 0; p < P; ++q)", "++") == "q");
  CHECK(at("next++;", "++") == "next");
  CHECK(at("sum = dot(q);", "(q", true).empty());
  CHECK(at("sum = dot(q);", "(q") == "sum");
  CHECK(at("list.push_back(x);", "(x", true) == "list");
  CHECK(at("if (a == b) f();", "f()").empty());
}

}  // namespace convlab::races_full_test
