#pragma once

#include "physics/box_tree.hpp"
#include "scene/component_of.hpp"

namespace sinew::detail {

struct VolumeData {
  Index node = 0;
  std::optional<Target> end;
  Number radius;
  struct During {
    Index model;
    MoveId move;
    Window window;
  };
  /// With none, it is always active.
  std::vector<During> during;
  struct Meeting {
    Index event;
    Index tag;
  };
  std::vector<Meeting> meets;
  bool drawn = false;
  Number3 color = ones;
  Number opacity = one;
};

struct PlacedVolume {
  WorldPoint a{0};
  WorldPoint b{0};
  float radius = 0;
};

struct VolumeState {
  /// Its sweep over the last tick.
  PlacedVolume from;
  PlacedVolume to;
  bool active = false;
  /// A bit for each of its meetings whose tag it is in touch with.
  uint32_t touching = 0;
};

/// The working memory of `raise_contacts`, which means nothing between ticks.
struct ContactMemory {
  /// The next contact of a seeker.
  struct Pending {
    /// Of the tick. It is infinite if there is none.
    float fraction = forever;
    Index meeting = 0;
    Index other = 0;
    WorldPoint point{0};
    /// It passed near a hidden volume, which a rule may yet show.
    bool watchful = false;
  };
  /// One for each tag.
  std::vector<BoxTree> trees;
  Vector<Pending> pending;
  /// A knockout tournament of the seekers, whose winner has the first contact.
  Vector<Index> bracket;
  Vector<Index> watchful;
};

struct VolumesState {
  Vector<VolumeState> volumes;
  Transient<ContactMemory> memory;
};

/// `volume`: spheres and capsules that raise events as they meet.
class Volumes final : public ComponentOf<Volumes, VolumeData, VolumesState> {
 public:
  VolumesState first_state() const;

  /// The volumes of each tag that any volume meets.
  std::vector<std::vector<Index>> tags;
  /// The volumes that meet others.
  std::vector<Index> seekers;

 private:
  Names keys() const override { return {"volume"}; }
  void read(Reader& reader, const NodeSource& source) override;
  void finish(Reader& reader) override;
  void late_step(Tick& tick) const override;
  bool detect(Tick& tick) const override;
  void show(Painter& painter) const override;
  void bake(Baker& baker) const override;
};

}  // namespace sinew::detail
