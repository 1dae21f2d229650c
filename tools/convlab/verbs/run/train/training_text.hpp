// A run, as people and programs read it.
#pragma once

#include "tools/convlab/terminal/json_output.hpp"
#include "tools/convlab/verbs/run/train/assembly.hpp"
#include "tools/convlab/verbs/run/train/epochs.hpp"

namespace convlab::train {

// What is about to be trained, on what, and in how much memory.
std::string introduction(const Dataset& data, const Settings& settings, const Members& members,
                         const MemoryPlan& memory, const Style& style);

// The table of epochs.
std::string epochs_heading(const Style& style);
std::string epoch_row(int number, const EpochRecord& epoch);

// Where an epoch's time goes. The runner must have run one.
std::string times_table(const Model& model, const EpochRunner& runner, const Style& style);

Json training_json(const Record& record, const MemoryPlan& memory, const EpochRunner& runner,
                   const fs::path& run);

}  // namespace convlab::train
