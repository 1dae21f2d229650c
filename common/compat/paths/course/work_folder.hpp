#pragma once

#include "work_folder/work_folder.hpp"
