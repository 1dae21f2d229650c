// The command line: which verb, with which arguments.
#include <CLI/CLI.hpp>

#include "analyze/run_analyze.hpp"
#include "bench/bench.hpp"
#include "command/verbs.hpp"
#include "conv/named_filters.hpp"
#include "conv/run_conv.hpp"
#include "opencl/device_choice.hpp"
#include "sim/simulate.hpp"
#include "system/text.hpp"
#include "train/checkpoint.hpp"
#include "train/run_train.hpp"

namespace convlab {
namespace {

constexpr int most_threads = 256;

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "convlab " CONVLAB_VERSION);
    app_.footer(
        "With no verb, convlab watches your files and checks each one as you save it.\n"
        "A SELECTOR is an id (01_naive/conv2d), a name (conv2d) or a chapter (01_naive).");
    app_.require_subcommand(0, 1);
    add_work_option(app_);
    add_device_option(app_);
    add_folder_verbs();
    add_report_verbs();
    add_exercise_verbs();
    add_bench();
    add_sim();
    CLI::App& programs =
        *app_.add_subcommand("run", "Run a program built from your exercises")->require_subcommand(1);
    add_run_conv(programs);
    add_run_analyze(programs);
    add_run_train(programs);
    read_numbers_as_decimal(app_);
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? all_well : could_not_run;
    }
    return action_();
  }

 private:
  WorkFolder folder() const { return work_.empty() ? WorkFolder::nearest() : WorkFolder(work_); }
  Workbook workbook() const { return Workbook(folder()); }

  void add_work_option(CLI::App& app) {
    app.add_option("--work", work_, "The work folder (default: the nearest one)")->type_name("DIR");
  }

  // The choice is read in the process that runs the kernels.
  static void add_device_option(CLI::App& app) {
    app.add_option_function<std::string>(
           "--device", [](const std::string& device) { setenv(opencl::device_variable, device.c_str(), 1); },
           "The OpenCL device: its number in doctor's list, or a part of its name")
        ->type_name("DEVICE");
  }

  CLI::App& add_verb(CLI::App& parent, const char* name, const char* description,
                     std::function<Exit()> action) {
    CLI::App& verb = *parent.add_subcommand(name, description);
    verb.callback([this, action = std::move(action)] { action_ = action; });
    add_work_option(verb);
    return verb;
  }

  // CLI11 would take 010 for octal.
  static void read_numbers_as_decimal(CLI::App& app) {
    for (CLI::Option* option : app.get_options()) {
      const std::string type = option->get_type_name();
      if (!type.starts_with("INT") && !type.starts_with("UINT") && type != "N" && type != "X,Y,Z") continue;
      option->transform([](std::string number) {
        while (number.size() > 1 && number[0] == '0' &&
               std::isdigit(static_cast<unsigned char>(number[1])) != 0)
          number.erase(0, 1);
        return number;
      });
    }
    for (CLI::App* verb : app.get_subcommands({})) read_numbers_as_decimal(*verb);
  }

  static std::string why_not_a_seed(const std::string& text) {
    return text.starts_with('-') ? "a seed cannot be negative" : "";
  }

  void add_json_flag(CLI::App& verb) { verb.add_flag("--json", as_json_, "Print JSON and nothing else"); }

  void add_seed_option(CLI::App& verb) {
    verb.add_option("--seed", seed_, "Repeat the random data of an earlier verdict")->check(why_not_a_seed);
  }

  void add_threads_option(CLI::App& verb, int& threads) {
    verb.add_option("--threads", threads, "Threads, for an exercise that has them")
        ->check(CLI::Range(1, most_threads));
  }

  static void add_trace_options(CLI::App& verb, TracedThread& traced) {
    for (CLI::Option* option :
         {verb.add_option("--thread", traced.thread, "Print every access of this thread of a kernel"),
          verb.add_option("--block", traced.block, "That thread's block")}) {
      option->type_name("X,Y,Z")->delimiter(',')->allow_extra_args(false);
    }
  }

  // Each exercise once, in the order named.
  std::vector<const Exercise*> selected(const Workbook& book) const {
    if (all_) return book.course().exercises();
    if (selectors_.empty()) {
      const Exercise* current = book.current();
      return current != nullptr ? std::vector{current} : book.course().exercises();
    }
    std::vector<const Exercise*> exercises;
    for (const std::string& selector : selectors_) {
      for (const Exercise* exercise : book.select(selector)) {
        if (std::ranges::count(exercises, exercise) == 0) exercises.push_back(exercise);
      }
    }
    return exercises;
  }

  void add_folder_verbs() {
    add_verb(app_, "init", "Make a work folder", [this] { return update_folder(folder(), is_quiet_); })
        .add_option("DIR", work_, "Where; files that are already there are kept")
        ->excludes("--work");
    add_verb(app_, "update", "Bring in new and corrected skeletons, keeping your edits",
             [this] { return update_folder(workbook().folder(), is_quiet_); });
    for (const char* name : {"init", "update"}) {
      app_.get_subcommand(name)->add_flag("--quiet", is_quiet_, "Print nothing if nothing changes");
    }
    add_verb(app_, "doctor", "Say what works on this machine", [this] { return doctor(folder()); });
  }

  void add_report_verbs() {
    add_json_flag(add_verb(app_, "list", "Show your progress",
                           [this] { return list_exercises(workbook(), as_json_); }));
    CLI::App& check = add_verb(app_, "check", "Judge exercises", [this] {
      const Workbook book = workbook();
      return check_exercises(book, selected(book), seed_, uses_card_ ? Device::card : Device::simulator,
                             as_json_);
    });
    CLI::Option* selectors = check.add_option("SELECTOR", selectors_, "Default: the current exercise");
    check.add_flag("--all", all_, "Every exercise")->excludes(selectors);
    check.add_flag("--gpu", uses_card_, "Run CUDA exercises on the NVIDIA card too");
    add_device_option(check);
    add_seed_option(check);
    add_json_flag(check);
  }

  void add_exercise_verbs() {
    const auto add = [this](const char* name, const char* description, auto act) -> CLI::App& {
      CLI::App& verb = add_verb(app_, name, description, [this, act] {
        const Workbook book = workbook();
        return act(book, book.choose(selector_));
      });
      verb.add_option("SELECTOR", selector_, "Default: the current exercise");
      return verb;
    };
    const auto printing = [](auto text_of) {
      return [text_of](const Workbook& book, const Exercise& exercise) {
        print(text_of(book, exercise, Style::of_stdout()));
        return all_well;
      };
    };
    add("hint", "Show the next hint",
        printing([](const auto&... arguments) { return join(reveal_hint(arguments...), "\n"); }));
    add("solution", "Put the reference solution beside yours", printing(reveal_solution));
    add("reset", "Go back to the skeleton, keeping a backup", printing(reset_exercise));
    CLI::App& debugger = add("debug", "Open gdb on the failing case, or trace a thread of its kernel",
                             [this](const Workbook& book, const Exercise& exercise) {
                               return debug(book, book.check(exercise, seed_), traced_);
                             });
    add_device_option(debugger);
    add_seed_option(debugger);
    add_trace_options(debugger, traced_);
  }

  void add_bench() {
    CLI::App& verb =
        add_verb(app_, "bench", "Time an exercise beside its peers and the machine's limit", [this] {
          const Workbook book = workbook();
          return uses_card_ ? bench_on_card(book, selected(book), as_json_)
                            : bench(book, selected(book), bench_, as_json_);
        });
    verb.add_option("SELECTOR", selectors_, "Default: the current exercise");
    verb.add_option("--roofline", bench_.roofline, "Where to draw the roofline")->type_name("FILE.svg");
    add_threads_option(verb, bench_.threads);
    add_device_option(verb);
    verb.add_flag("--gpu", uses_card_, "Time CUDA exercises on the NVIDIA card")
        ->excludes("--roofline")
        ->excludes("--threads");
    add_json_flag(verb);
  }

  void add_sim() {
    CLI::App& verb = *app_.add_subcommand("sim", "Run any CUDA program on the CPU, checked and counted");
    verb.callback([this] { action_ = [this] { return simulate(sim_); }; });
    verb.add_option("FILE", sim_.file, "A .cu file with a main()")->required();
    verb.add_option("ARGS", sim_.arguments, "The program's own arguments, after --");
    verb.add_option("-I", sim_.include_folders, "A folder of headers")
        ->type_name("DIR")
        ->allow_extra_args(false);
    verb.add_option("-D", sim_.definitions, "A macro, as NAME or NAME=VALUE")
        ->type_name("NAME")
        ->allow_extra_args(false);
    verb.add_option("--report", sim_.report, "Write the findings and counts as JSON")->type_name("OUT.json");
    verb.add_option("--html", sim_.page, "Write them as a page, with a picture of the worst request")
        ->type_name("OUT.html");
    add_trace_options(verb, sim_.traced);
    verb.add_flag("--nvcc", sim_.uses_nvcc, "Simulate the optimised code that nvcc makes");
  }

  void add_run_conv(CLI::App& run) {
    CLI::App& verb = add_verb(run, "conv", "Convolve an array or a picture",
                              [this] { return run_conv(workbook(), conv_); });
    verb.add_option("--algo", conv_.algorithm, "The exercise that does the work")
        ->type_name("SELECTOR")
        ->required();
    verb.add_option("--input", conv_.input, "N×C×... in .npy, or a PNG or JPEG")
        ->type_name("FILE")
        ->required();
    CLI::Option* weights =
        verb.add_option("--weights", conv_.weights, "K×(C/groups)×... in .npy")->type_name("FILE");
    verb.add_option("--filter", conv_.filter, "In place of --weights: " + filter_names())
        ->type_name("NAME")
        ->excludes(weights);
    verb.add_option("--bias", conv_.bias, "K numbers in .npy")->type_name("FILE");
    verb.add_option("--stride", conv_.stride, "One number, or one for each axis")->delimiter(',');
    verb.add_option("--pad", conv_.pad, "One number, or each axis's beginning and then each one's end")
        ->delimiter(',');
    verb.add_option("--dilation", conv_.dilation, "One number, or one for each axis")->delimiter(',');
    verb.add_option("--groups", conv_.groups, "Runs of channels, each with its own filters");
    verb.add_option("--output", conv_.output, ".npy, .png or .jpg")->type_name("FILE")->required();
    add_threads_option(verb, conv_.threads);
    add_device_option(verb);
  }

  void add_run_analyze(CLI::App& run) {
    CLI::App& verb = add_verb(run, "analyze", "Analyse a computation that Kaldi has printed",
                              [this] { return run_analyze(workbook(), analyze_, as_json_); });
    verb.footer("");
    verb.add_flag("--brief", analyze_.is_brief, "Print only the errors and the summary");
    verb.add_option("FILE", analyze_.file, "The computation, or a log with one in it")->required();
    verb.add_option("--config", analyze_.config, "The network's .config, for the types of its components")
        ->type_name("FILE");
    verb.add_option("--computation", analyze_.computation,
                    "Which of a log's computations (default: the first)")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
        ->type_name("N");
    CLI::Option* optimize =
        verb.add_flag("--optimize,--optimise", analyze_.optimizes, "Run the passes, and verify the result");
    verb.add_option("--output", analyze_.output, "Write the optimised computation")
        ->type_name("FILE")
        ->needs(optimize);
    CLI::Option* cuts =
        verb.add_option("--cuts", analyze_.cuts_picture, "Draw a matrix, cut at its split points")
            ->type_name("FILE.svg");
    verb.add_option("--matrix", analyze_.matrix, "Which one (default: the one with most variables)")
        ->type_name("mN")
        ->needs(cuts);
    verb.add_option("--lifetimes", analyze_.lifetimes_picture, "Draw the lifetimes, before and after")
        ->type_name("FILE.svg");
    add_json_flag(verb);
  }

  void add_run_train(CLI::App& run) {
    CLI::App& verb = add_verb(run, "train", "Train a network on Fashion-MNIST, with your own layers",
                              [this] { return run_train(workbook(), train_, as_json_); });
    verb.footer("");
    const train::Schedule usual;
    const auto add_number = [&](const char* name, auto& value, const char* description, auto otherwise) {
      return verb.add_option(name, value, fmt::format("{} (default: {})", description, otherwise))
          ->type_name("N");
    };
    const auto up_to = [](int most) { return CLI::Range(1, most).description(""); };
    add_number("--epochs", train_.epochs, "Passes over the training images", usual.epochs)
        ->check(up_to(train::most_epochs));
    add_number("--batch", train_.batch, "Images in a step", usual.batch)->check(up_to(train::largest_batch));
    add_number("--rate", train_.rate, "The first learning rate", usual.rate);
    add_number("--momentum", train_.momentum, "The share of the velocity that a step keeps", usual.momentum);
    add_number("--seed", train_.seed, "Repeat an earlier run", "a new one")->check(why_not_a_seed);
    add_number("--examples", train_.examples, "Train on only this many images", "all")
        ->check(up_to(std::numeric_limits<int>::max()));
    add_number("--threads", train_.threads, "Each takes a share of a batch", "the cores, up to 8")
        ->check(up_to(most_threads));
    verb.add_option("--data", train_.data, "A folder of four IDX files, gzipped or not")->type_name("DIR");
    verb.add_option("--algo", train_.algorithm, "The forward convolution (default: your fastest)")
        ->type_name("SELECTOR");
    verb.add_option("--gradients", train_.gradients, "backward_gemm, or backward_data and backward_filter")
        ->check(CLI::IsMember({"gemm", "direct"}).description(""))
        ->type_name("gemm|direct");
    verb.add_option("--out", train_.out, "The folder for weights and pictures (default: a new one)")
        ->type_name("DIR");
    verb.add_flag("--resume", train_.resumes, "Go on with the latest run, or with the one in --out");
    add_json_flag(verb);
  }

  CLI::App app_{"A self-checking course on fast convolution.", "convlab"};
  std::function<Exit()> action_ = [this] { return watch(workbook()); };
  std::string work_;
  std::string selector_;
  std::vector<std::string> selectors_;
  std::uint64_t seed_ = fresh_seed();
  bool all_ = false;
  bool as_json_ = false;
  bool is_quiet_ = false;
  bool uses_card_ = false;
  TracedThread traced_;
  AnalyzeOptions analyze_;
  BenchOptions bench_;
  ConvOptions conv_;
  SimOptions sim_;
  TrainOptions train_;
};

}  // namespace
}  // namespace convlab

int main(int argc, char** argv) try {
  return convlab::CommandLine().run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "convlab: %s\n", convlab::printable(error.what()).c_str());
  return convlab::could_not_run;
}
