#pragma once

// Another path to this header.
#include "sinew/frame/primitives.hpp"
