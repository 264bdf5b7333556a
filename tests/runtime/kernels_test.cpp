// Every kernel, on every instruction set that this CPU has, against the scalar version.

#include <cstring>

#include <gtest/gtest.h>

#include "sinew/math/rotation.hpp"
#include "sinew/runtime/batch.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "support/allocations.hpp"
#include "support/rigs.hpp"
#include "support/scalar.hpp"

namespace sinew::test {
namespace {

void on_every_target(const std::function<void(Flavour)>& check) {
  for (const std::string_view name : instruction_sets()) {
    demand(use_instruction_set(name), "a listed instruction set can be used");
    try {
      check(Flavour::exact);
      check(Flavour::fast);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(std::string(name) + ": " + error.what());
    }
  }
}

void demand_same_pose(const LocalPose& actual, const LocalPose& expected, double angle) {
  for (size_t j = 0; j < expected.joint_count(); ++j) {
    const Transform a = actual.joint(j);
    const Transform b = expected.joint(j);
    demand_near(angle_between(a.rotation, b.rotation), 0, angle, "a rotation's error");
    demand_near(glm::length(a.rotation), 1, 1e-6, "a rotation's length");
    demand_near(a.translation, b.translation, 2e-6, "a translation");
    demand_near(a.scale, b.scale, 2e-6, "a scale");
  }
  for (size_t m = 0; m < expected.morph_weights().size(); ++m) {
    demand_near(actual.morph_weights()[m], expected.morph_weights()[m], 2e-6, "a morph weight");
  }
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

/// Characters that each blend their own layers of some shared clips.
struct Cast {
  Skeleton skeleton;
  std::vector<SkinEntry> skin;
  std::vector<std::vector<KeyPose>> keys;
  std::vector<Clip> clips;
  size_t characters;
  size_t each;
  std::vector<ClipSample> layers;

  explicit Cast(Dice& dice)
      : skeleton(random_skeleton(dice, Dice::count(1, 70), Dice::count(0, 3))),
        skin(random_skin(dice, skeleton, Dice::count(1, 40))),
        characters(Dice::count(1, 20)),
        each(Dice::count(1, 4)) {
    for (size_t c = 0; c < 3; ++c) {
      clips.emplace_back(
          skeleton, keys.emplace_back(random_keys(dice, skeleton, Dice::count(1, 6))),
          Rounding{.layout = dice.index(3) == 0 ? ClipLayout::compact : ClipLayout::fast});
    }
    for (size_t i = 0; i < characters * each; ++i) {
      const bool silent = i % each != each - 1 && dice.index(4) == 0;
      layers.push_back({static_cast<ClipId>(dice.index(3)), dice.number(-0.1F, 1),
                        silent ? 0 : dice.number(0.01F, 2)});
    }
  }

  LocalPose expected_pose(size_t character) const {
    std::vector<LocalPose> poses;
    std::vector<float> weights;
    for (const ClipSample& layer : std::span(layers).subspan(character * each, each)) {
      poses.push_back(scalar::sample(keys[layer.clip], layer.time));
      weights.push_back(layer.weight);
    }
    return scalar::blend(poses, weights);
  }

  std::vector<Affine> palettes_in_stages(Flavour flavour) const {
    std::vector<LocalPose> locals(characters);
    std::vector<ModelPose> models(characters);
    std::vector<Affine> palettes(characters * skin.size());
    sample(skeleton, clips, layers, locals, flavour);
    to_model(skeleton, locals, models, flavour);
    to_palette(skin, models, palettes, flavour);
    return palettes;
  }

  std::vector<Affine> palettes_fused(Flavour flavour) const {
    std::vector<Affine> palettes(characters * skin.size());
    Batch().run({skeleton, clips, skin, layers, palettes}, flavour);
    return palettes;
  }
};

TEST(Kernels, ThereIsAlwaysAPlainTargetAndUnknownOnesAreRefused) {
  EXPECT_EQ(instruction_sets().back(), "scalar");
  EXPECT_FALSE(use_instruction_set("abacus"));
}

TEST(Kernels, SamplingLayersMatchesTheScalarVersion) {
  for_all(60, [](Dice& dice) {
    const Cast cast(dice);
    on_every_target([&](Flavour flavour) {
      std::vector<LocalPose> poses(cast.characters);
      sample(cast.skeleton, cast.clips, cast.layers, poses, flavour);
      // Keys hold 16 bits a component.
      for (size_t c = 0; c < poses.size(); ++c)
        demand_same_pose(poses[c], cast.expected_pose(c), 6e-5);
    });
  });
}

TEST(Kernels, BlendingMatchesTheScalarVersion) {
  for_all(60, [](Dice& dice) {
    const Skeleton skeleton = random_skeleton(dice, Dice::count(1, 70), Dice::count(0, 20));
    const size_t each = Dice::count(1, 7);
    std::vector<LocalPose> poses;
    std::vector<float> weights;
    for (const KeyPose& key : random_keys(dice, skeleton, 2 * each)) {
      poses.push_back(key.pose);
      weights.push_back(dice.number(0.01F, 5));
    }
    std::vector<WeightedPose> inputs;
    inputs.reserve(poses.size());
    for (size_t i = 0; i < poses.size(); ++i) inputs.push_back({poses[i], weights[i]});
    on_every_target([&](Flavour flavour) {
      std::vector<LocalPose> blended(2);
      blend(skeleton, inputs, blended, flavour);
      for (size_t c = 0; c < 2; ++c) {
        demand_same_pose(blended[c],
                         scalar::blend(std::span(poses).subspan(c * each, each),
                                       std::span(weights).subspan(c * each, each)),
                         2e-6);
      }
    });
  });
}

TEST(Kernels, ModelPosesAndPalettesMatchTheScalarVersion) {
  for_all(60, [](Dice& dice) {
    const Cast cast(dice);
    LocalPose local;
    on_every_target([&](Flavour flavour) {
      const std::vector<Affine> staged = cast.palettes_in_stages(flavour);
      const std::vector<Affine> fused = cast.palettes_fused(flavour);
      for (size_t c = 0; c < cast.characters; ++c) {
        sample(cast.skeleton, cast.clips, std::span(cast.layers).subspan(c * cast.each, cast.each),
               local, flavour);
        const auto expected = scalar::to_palette(cast.skin, scalar::to_model(cast.skeleton, local));
        for (size_t e = 0; e < expected.size(); ++e) {
          demand_near(staged[c * expected.size() + e], expected[e], 2e-5, "a palette matrix");
          demand_near(fused[c * expected.size() + e], expected[e], 2e-5, "a batch's matrix");
        }
      }
    });
  });
}

TEST(Kernels, SkinningMatchesTheScalarVersionAndIsExactEverywhere) {
  for_all(60, [](Dice& dice) {
    // Matrices near one another, as a limb's are, so that their blend never flattens space.
    const Affine shared =
        to_affine({dice.vector(1), dice.rotation(), {dice.index(2) == 0 ? -2 : 2, 1, 0.5}});
    std::vector<Affine> palette(Dice::count(1, 12));
    for (Affine& matrix : palette)
      matrix = to_affine({dice.vector(1), from_euler(dice.vector(0.4F))}) * shared;
    const std::vector<float> weights{dice.number(-1, 1), 0, 1};
    std::vector<Influence> influences;
    const Mesh mesh =
        random_mesh(dice, Dice::count(1, 150), palette.size(), Dice::count(0, 3), influences);
    const SkinnedMesh expected = scalar::skin(mesh, influences, palette, weights);
    SkinnedMesh first_exact;
    on_every_target([&](Flavour flavour) {
      SkinnedMesh out{mesh.normals, mesh.positions};
      const SkinningJob job{palette, weights, out.positions, out.normals};
      skin(mesh, std::span(&job, 1), flavour);
      for (size_t v = 0; v < out.positions.size(); ++v) {
        demand_near(out.positions[v], expected.positions[v], 5e-6, "a position");
        demand_near(out.normals[v], expected.normals[v], 5e-6, "a normal");
      }
      if (flavour != Flavour::exact) return;
      if (first_exact.positions.empty()) first_exact = out;
      demand(same_bits(out.positions, first_exact.positions) &&
                 same_bits(out.normals, first_exact.normals),
             "the bits agree");
    });
  });
}

TEST(Kernels, TheExactFlavourGivesTheSameBitsOnEveryTargetAloneOrInABatch) {
  for_all(60, [](Dice& dice) {
    const Cast cast(dice);
    const std::vector<Affine> expected = cast.palettes_in_stages(Flavour::exact);
    on_every_target([&](Flavour flavour) {
      if (flavour != Flavour::exact) return;
      demand(same_bits(cast.palettes_in_stages(flavour), expected), "the stages' bits agree");
      demand(same_bits(cast.palettes_fused(flavour), expected), "the batch's bits agree");
    });
  });
}

TEST(Kernels, AllocateNothingOnceTheirOutputsFit) {
  for_all(10, [](Dice& dice) {
    const Cast cast(dice);
    std::vector<Influence> influences;
    const Mesh mesh =
        random_mesh(dice, 30, cast.skin.size(), cast.skeleton.morphs().size(), influences);
    SkinnedMesh out{mesh.positions, mesh.normals};
    std::vector<Affine> palettes(cast.characters * cast.skin.size());
    Batch batch;
    LocalPose local;
    ModelPose model;
    const auto play = [&] {
      const size_t before = allocation_count();
      batch.run({cast.skeleton, cast.clips, cast.skin, cast.layers, palettes});
      sample(cast.skeleton, cast.clips, cast.layers, local);
      blend(cast.skeleton, std::array<WeightedPose, 2>{{{local}, {cast.skeleton.rest_pose()}}},
            local);
      to_model(cast.skeleton, local, model);
      to_palette(cast.skin, model, std::span(palettes).first(cast.skin.size()));
      skin(mesh, {palettes, model.morph_weights, out.positions, out.normals});
      return allocation_count() - before;
    };
    demand(play() > 0, "the first time allocates, and is seen to");
    demand(play() == 0, "the second time does not");
  });
}

}  // namespace
}  // namespace sinew::test
