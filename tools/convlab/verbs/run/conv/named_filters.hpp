// The filters that --filter names.
#pragma once

#include <string>

#include "io/array.hpp"

namespace convlab {

// K×R×S. Where K is 2 the filters are two gradients, and the result is their magnitude. Throws InputError.
Array named_filter(const std::string& name);

// As "blur, emboss, ...".
std::string filter_names();

}  // namespace convlab
