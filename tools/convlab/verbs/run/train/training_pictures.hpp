// The pictures of a run, as SVG that reads on light and dark pages.
#pragma once

#include "tools/convlab/verbs/run/train/checkpoint.hpp"
#include "tools/convlab/verbs/run/train/dataset.hpp"

namespace convlab::train {

// Writes loss.svg, errors.svg, filters.svg and mistakes.svg. There must have been an epoch.
void write_pictures(const fs::path& run, const Model& model, const Checkpoint& checkpoint,
                    const Dataset& data, const std::vector<int>& test_guesses);

}  // namespace convlab::train
