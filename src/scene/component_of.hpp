#pragma once

#include "runtime/archive.hpp"
#include "scene/file/reader.hpp"
#include "scene/tick.hpp"

namespace sinew::detail {

struct NoState {};

/// The base of the component `Self`. It has a `Part` for each use in the scene, and each world has
/// one `State` for it, which is mostly a `Vector` with an item for each part.
///
/// The declaration of `State` is the only list of its fields. Copies, snapshots and the checksum
/// all follow from it.
template <class Self, class Part, class State = NoState>
class ComponentOf : public Component {
 public:
  static constexpr size_t index = ComponentTable::index_of<Self>();

  static const Self& of(const SceneData& scene) {
    return static_cast<const Self&>(*scene.components[index]);
  }
  static Self& of(Reader& reader) { return static_cast<Self&>(*reader.scene.components[index]); }
  static State& state(WorldState& world) {
    return static_cast<Held&>(*world.components[index]).own;
  }
  static const State& state(const WorldState& world) {
    return static_cast<const Held&>(*world.components[index]).own;
  }

  /// Returns a node's part. Of several, it is the last.
  static std::optional<Index> part_of(const NodeData& node) { return node.part(index); }
  /// Returns the part of the node that a field names, and throws `Error` if it has none.
  static Index named(const Reader& reader, const Field& name) { return reader.part(name, index); }

  /// Returns the state before tick 0. `Self` hides this if its state has no default.
  State first_state() const {
    State first{};
    if constexpr (requires { first.resize(0); }) first.resize(parts.size());
    return first;
  }
  /// Returns whether a restored state is safe to use. `Self` hides this if its state has indices.
  static bool is_possible(const SceneData& /*scene*/, const State& /*restored*/) { return true; }

  std::unique_ptr<ComponentState> make_state() const final {
    return std::make_unique<Held>(static_cast<const Self&>(*this).first_state());
  }

  std::vector<Part> parts;

 protected:
  Index add(Reader& reader, Index node, Part part) {
    const Index added = append(parts, std::move(part));
    reader.scene.nodes[node].set_part(index, added);
    return added;
  }

 private:
  struct Held final : ComponentState {
    explicit Held(State first) : own(std::move(first)) {}
    std::unique_ptr<ComponentState> clone() const override { return std::make_unique<Held>(own); }
    void assign(const ComponentState& other) override { own = static_cast<const Held&>(other).own; }
    void transfer(const SceneData& scene, Archive& archive) override {
      archive(own);
      if (archive.restoring()) archive.demand(Self::is_possible(scene, own));
    }

    State own;
  };
};

template <class Self>
std::unique_ptr<Component> make_component() {
  return std::make_unique<Self>();
}

}  // namespace sinew::detail
