#pragma once

/// All that it takes to load a character, play it and skin it. Scenes are in sinew/scene, and
/// drawing in sinew/render.

#include "sinew/actor/actor.hpp"
#include "sinew/actor/prop.hpp"
#include "sinew/asset/clean.hpp"
#include "sinew/constraints/gaze.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/constraints/spring_bones.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/locomotion/feature_index.hpp"
#include "sinew/locomotion/grounding.hpp"
#include "sinew/locomotion/locomotion.hpp"
#include "sinew/mannequin/playable.hpp"
#include "sinew/motion/animator.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/motion/player.hpp"
#include "sinew/physics/colliders.hpp"
#include "sinew/runtime/batch.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/make_character.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"
