#include "formats/obj/numbers.hpp"

#include <algorithm>
#include <array>

#include "formats/text_lines.hpp"
#include "runtime/text.hpp"

namespace sinew::obj {

void check_numbers(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 13> numeric{"v",  "vn", "vt", "Ka", "Kd", "Ks", "Ke",
                                                     "Ns", "Ni", "d",  "Tr", "Pr", "Pm"};
  for (TextLines lines(file); lines.next();) {
    const std::string_view statement = lines.words()[0];
    const bool face = statement == "f";
    if (!face && std::find(numeric.begin(), numeric.end(), statement) == numeric.end()) continue;
    for (size_t w = 1; w < lines.words().size(); ++w) {
      const std::string_view word = lines.words()[w];
      // A comment, or an option of MTL such as "spectral" or "-halo".
      if (word.starts_with('#') || word == "spectral" || word == "xyz" || word == "-halo") break;
      if (face) {
        if (word.find_first_not_of("0123456789+-/") < word.find('#'))
          lines.fail("expected a face's indices, not \"" + std::string(word.substr(0, 40)) + '"');
      } else if (statement == "v" ||
                 (lower_case(std::string(word)).find("nan") == std::string::npos &&
                  word.find(".#") == std::string_view::npos)) {
        // Exporters write NaN for the normals and UVs of faces that have no area.
        lines.number(w);
      }
    }
  }
}

}  // namespace sinew::obj
