#pragma once

#include "formats/readers.hpp"
#include "formats/writers.hpp"
#include "sinew/formats/save.hpp"

/// Files of motion as arrays: NumPy's .npy and .npz, and landmarks in JSON.
namespace sinew {

/// Whether a file that starts so is for `read_array`.
bool is_array(std::string_view bytes);
/// Whether a file in a folder is motion, and not some other array or JSON beside that.
bool is_motion_array(const std::filesystem::path& file);
Asset read_array(const Source& source);

bool is_landmarks(std::string_view text);
MotionArray read_landmarks(std::string_view text);
std::string write_landmarks(const MotionArray& array);

/// Whether a file of this extension holds an array.
bool is_array_extension(std::string_view extension);
/// Takes one clip.
std::string write_array(const Shipment& shipment, std::string_view extension,
                        const ExportOptions& options);

}  // namespace sinew
