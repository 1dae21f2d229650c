#include "io/image.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "system/input_error.hpp"
#include "system/text.hpp"

#ifdef CONVLAB_HAS_IMAGES
#include <libexif/exif-data.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#endif

namespace convlab {
bool is_image_name(const fs::path& path) {
  const std::string extension = lower_case(path.extension());
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

#ifdef CONVLAB_HAS_IMAGES

namespace {

constexpr int jpeg_quality = 95;
constexpr int longest_jpeg_side = 65535;

int exif_orientation(const stbi_uc* bytes, int size) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new_from_data(bytes, size),
                                                            exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

bool is_sideways(int orientation) {
  return orientation >= 5 && orientation <= 8;
}

// Cameras store a picture as the sensor saw it, with one of eight orientations to undo.
View<const stbi_us, 3> upright(View<const stbi_us, 3> planes, int orientation) {
  if (is_sideways(orientation)) planes = planes.transposed(1, 2);
  if (orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8)
    planes = planes.reversed(1);
  if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7)
    planes = planes.reversed(2);
  return planes;
}

// Files keep a pixel's planes together, as H, W, C.
template <class T>
View<T, 3> as_planes(T* pixels, int planes, int height, int width) {
  return {pixels, {planes, height, width}, {1, std::ptrdiff_t{width} * planes, planes}};
}

struct Encoded {
  std::string file;
  int width = 0;
  int height = 0;
  int count = 0;

  const stbi_uc* bytes() const { return reinterpret_cast<const stbi_uc*>(file.data()); }
  int size() const { return static_cast<int>(file.size()); }
};

// Newer versions of stb fill a JPEG that is cut short with grey. A thumbnail has an end marker of its own,
// so the search begins after the segments of the header.
bool is_unfinished_jpeg(const Encoded& picture) {
  if (!picture.file.starts_with("\xFF\xD8")) return false;
  constexpr int start_of_scan = 0xDA;
  const stbi_uc* bytes = picture.bytes();
  int at = 2;
  while (at + 3 < picture.size() && bytes[at] == 0xFF && bytes[at + 1] != start_of_scan)
    at += bytes[at + 1] == 0xFF ? 1 : 2 + bytes[at + 2] * 256 + bytes[at + 3];
  return picture.file.find("\xFF\xD9", at) == std::string::npos;
}

Encoded read_encoded(const fs::path& path) {
  Encoded picture{read_file(path)};
  // stb reads other formats too, but does not notice when they are cut short.
  const bool is_known = picture.file.starts_with("\x89PNG") || picture.file.starts_with("\xFF\xD8");
  if (!is_known || stbi_info_from_memory(picture.bytes(), picture.size(), &picture.width, &picture.height,
                                         &picture.count) == 0) {
    throw InputError("{} is not a PNG or JPEG picture of at most {} pixels, or its header is damaged",
                     display_path(path), most_pixels);
  }
  if (long{picture.width} * picture.height > most_pixels) {
    throw InputError("{} is {}×{} pixels, and the limit is {} in all", display_path(path), picture.width,
                     picture.height, most_pixels);
  }
  return picture;
}

}  // namespace

Extents<3> read_image_size(const fs::path& path) {
  const Encoded picture = read_encoded(path);
  const bool is_turned = is_sideways(exif_orientation(picture.bytes(), picture.size()));
  return {picture.count < 3 ? 1 : 3, is_turned ? picture.width : picture.height,
          is_turned ? picture.height : picture.width};
}

Image read_image(const fs::path& path) {
  const Encoded picture = read_encoded(path);
  int width = 0;
  int height = 0;
  int count = 0;
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(picture.bytes(), picture.size(), &width, &height, &count, 0), stbi_image_free);
  if (!pixels || is_unfinished_jpeg(picture))
    throw InputError("{} is truncated or damaged", display_path(path));

  const auto planes = upright(as_planes(pixels.get(), count, height, width),
                              exif_orientation(picture.bytes(), picture.size()));
  const int colours = count < 3 ? 1 : 3;
  Image image{.colour = Tensor<float, 3>::copy_of(planes.slice(0, 0, colours))};
  if (count > colours) image.alpha = Tensor<float, 2>::copy_of(planes[colours]);
  for (float& value : image.colour) value /= 65535;
  for (float& value : image.alpha) value /= 65535;
  return image;
}

void write_image(const fs::path& path, const Image& image) {
  const auto [colours, height, width] = image.colour.extents();
  if (lower_case(path.extension()) != ".png" && std::max(height, width) > longest_jpeg_side) {
    throw InputError("a JPEG has sides of at most {}, and this picture is {}×{}: write a PNG",
                     longest_jpeg_side, width, height);
  }
  const int count = colours + (image.alpha.size() > 0 ? 1 : 0);
  std::vector<stbi_uc> pixels(static_cast<std::size_t>(count) * height * width);
  const View<stbi_uc, 3> planes = as_planes(pixels.data(), count, height, width);
  for (int plane = 0; plane < count; ++plane) {
    const View<const float, 2> source = plane < colours ? image.colour[plane] : image.alpha.view();
    const View<stbi_uc, 2> target = planes[plane];
    for_each_index(source.extents(), [&](const Extents<2>& at) {
      target.at(at) =
          static_cast<stbi_uc>(std::lround(255 * std::fmin(std::fmax(source.at(at), 0.0F), 1.0F)));
    });
  }

  std::string file;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  const int written =
      lower_case(path.extension()) == ".png"
          ? stbi_write_png_to_func(append, &file, width, height, count, pixels.data(), 0)
          : stbi_write_jpg_to_func(append, &file, width, height, count, pixels.data(), jpeg_quality);
  if (written == 0) throw InputError("cannot encode {}", display_path(path));
  write_file(path, file);
}

#else

Image read_image(const fs::path& path) {
  throw InputError("cannot read {}: install libstb-dev and libexif-dev, then run make", display_path(path));
}

Extents<3> read_image_size(const fs::path& path) {
  return read_image(path).colour.extents();
}

void write_image(const fs::path& path, const Image& /*image*/) {
  throw InputError("cannot write {}: install libstb-dev and libexif-dev, then run make", display_path(path));
}

#endif

}  // namespace convlab
