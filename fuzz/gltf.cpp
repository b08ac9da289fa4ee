#include "models.hpp"
#include "mutation.hpp"

namespace myriad::fuzz {
namespace {

std::string base64_of(formats::ByteSpan bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto at = [&](std::size_t index) { return index < bytes.size() ? static_cast<unsigned>(bytes[index]) : 0U; };
  std::string text;
  for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    text += digits[(((at(bit / 8) << 8U) | at((bit / 8) + 1)) >> (10 - (bit % 8))) % 64];
  }
  return text;
}

}  // namespace

std::vector<formats::Bytes> seeds() {
  std::vector<formats::Bytes> files;
  for (test::GltfFile& file : sample_models()) {
    file.root["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64_of(file.binary);
    formats::append(files.emplace_back(), formats::bytes_of(file.root.dump()));
  }
  return files;
}

}  // namespace myriad::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size, unsigned seed) {
  std::minstd_rand random{seed};
  std::string text{data, size};
  for (auto changes = 1 + (random() % 3); changes > 0; --changes) {
    myriad::fuzz::mutate_json(text, random);
  }
  return myriad::fuzz::hand_back(text, {data, max_size});
}
