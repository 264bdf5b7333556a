// `text`: words and numbers over the picture.

#include <fmt/format.h>
#include "scene/component_of.hpp"
#include "scene/painter.hpp"

namespace sinew::detail {

struct TextData {
  Index node = 0;
  /// Words, each followed by a number unless it is the last.
  struct Piece {
    std::string words;
    std::optional<Number> number;
    int decimals = 0;
  };
  std::vector<Piece> pieces;
  std::array<Number, 2> position{};
  float align = 0.5F;
  Number size;
  Number3 color = ones;
  Number opacity = one;
};

class Texts final : public ComponentOf<Texts, TextData> {
  Names keys() const override { return {"text"}; }

  void read(Reader& reader, const NodeSource& source) override {
    const Field table =
        source.part("text", {"content", "position", "size", "align", "color", "opacity"});
    if (!table) return;
    NumberReader& numbers = reader.numbers;
    const size_t align = table["align"] ? table["align"].choice({"left", "centre", "right"}) : 1;
    add(reader, source.node,
        {source.node, read_content(reader, table.required("content")),
         numbers.pair(table["position"], {0.5F, 0.5F}), static_cast<float>(align) / 2,
         numbers.number(table["size"], 0.06), numbers.color(table["color"], Vec3{1}),
         numbers.number(table["opacity"], 1)});
  }

  static std::string list_keys(Reader& reader) {
    reader.scene.shows_keys = true;
    std::string list;
    for (const Field& key : reader.root["keys"].entries()) {
      if (key["label"])
        list += fmt::format("{}{}: {}", list.empty() ? "" : "      ",
                            key.key().substr(key.key().starts_with("key_") ? 4 : 0),
                            key["label"].text());
    }
    return list;
  }

  /// "{expression}" and "{expression:decimals}" show numbers, and "{keys}" the keys' labels;
  /// "{{" and "}}" are braces.
  static std::vector<TextData::Piece> read_content(Reader& reader, const Field& field) {
    const std::string text = field.text();
    std::vector<TextData::Piece> pieces(1);
    for (size_t at = 0; at < text.size(); ++at) {
      const bool doubled = (text[at] == '{' || text[at] == '}') && text[at + 1] == text[at];
      if (text[at] != '{' || doubled) {
        pieces.back().words += text[doubled ? at++ : at];
        continue;
      }
      const size_t end = text.find('}', at);
      if (end == std::string::npos) field.fail("a { is not closed; write {{ to show one");
      std::string_view inner = std::string_view(text).substr(at + 1, end - at - 1);
      at = end;
      if (inner == "keys") {
        pieces.back().words += list_keys(reader);
        continue;
      }
      if (inner.size() > 2 && inner[inner.size() - 2] == ':' && inner.back() >= '0' &&
          inner.back() <= '9') {
        pieces.back().decimals = inner.back() - '0';
        inner.remove_suffix(2);
      }
      pieces.back().number = reader.numbers.expression(inner, field);
      pieces.emplace_back();
    }
    return pieces;
  }

  void show(Painter& painter) const override {
    // A counter jumps from one tick to the next; it is never in between.
    const Instant at_tick{painter.scene,
                          {painter.now.time, painter.world.slots, {}, painter.now.nans}};
    for (const TextData& text : parts) {
      if (!painter.shown(text.node) || painter.share(text.opacity) == 0) continue;
      std::string whole;
      for (const auto& [words, number, decimals] : text.pieces) {
        whole += words;
        if (number) whole += fmt::format("{:.{}f}", at_tick.number(*number), decimals);
      }
      Label label{.position = painter.pair(text.position),
                  .anchor = {text.align, 0.5F},
                  .size = painter.real(text.size),
                  .color = painter.tint(text.color, text.opacity)};
      for (size_t start = 0; start <= whole.size();) {
        const size_t end = std::min(whole.find('\n', start), whole.size());
        label.text = whole.substr(start, end - start);
        painter.frame.labels.push_back(label);
        label.position.y += label.size;
        start = end + 1;
      }
    }
  }
};

template std::unique_ptr<Component> make_component<Texts>();

}  // namespace sinew::detail
