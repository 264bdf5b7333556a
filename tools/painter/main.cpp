#include <iostream>

#include <stb_image_write.h>

#include "painter.hpp"

int main(int count, char** arguments) try {
  namespace painter = sinew::painter;
  if (count != 2) {
    std::cerr << "usage: sinew-painter FOLDER\n";
    return 2;
  }
  for (const painter::Subject& subject : painter::subjects()) {
    const std::string file = std::string(arguments[1]) + '/' + subject.name + ".jpg";
    if (stbi_write_jpg(file.c_str(), painter::width, painter::height, 3,
                       painter::paint(subject).data(), 78) == 0) {
      throw std::runtime_error(file + ": cannot be written");
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
