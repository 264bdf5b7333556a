#pragma once

#include <span>

#include "sinew/runtime/character.hpp"

namespace sinew::cooked {

/// What follows a cooked file's fixed lists, from version 2 on. A reader skips a section whose name
/// it does not know, and ignores what follows the end that it knows of.
struct Section {
  std::string name;
  std::string bytes;
};

/// The file's images by their numbers. The first is null, and stands for none.
using Images = std::vector<std::shared_ptr<const Image>>;

/// Adds the image to the list if it is new.
uint32_t number_of(const std::shared_ptr<const Image>& image, Images& images);

/// `model` stands for the character's. Neither is changed.
std::vector<Section> write_sections(Images& images, Character& character, Model& model);

/// Fills in a character and a model that have what the fixed lists hold.
void read_sections(std::span<const Section> sections, Images& images, Character& character,
                   Model& model);

}  // namespace sinew::cooked
