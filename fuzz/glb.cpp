#include "models.hpp"
#include "mutation.hpp"

using namespace myriad;

std::vector<formats::Bytes> fuzz::seeds() {
  std::vector<formats::Bytes> files;
  for (const test::GltfFile& file : sample_models()) {
    files.push_back(file.glb());
  }
  return files;
}

/// Mostly changes one chunk and writes the lengths afresh, and at times changes the file as it is.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size, unsigned seed) {
  std::minstd_rand random{seed};
  std::string file{data, size};
  try {
    const formats::gltf::Chunks chunks = formats::gltf::split_chunks(formats::bytes_of(file), "");
    if (random() % 8 != 0) {
      std::string json{chunks.json};
      std::string binary{formats::as_text(chunks.binary.value_or(formats::ByteSpan{}))};
      if (random() % 2 == 0) {
        fuzz::mutate_json(json, random);
      } else {
        const std::size_t length = binary.size();
        fuzz::mutate_bytes(binary);
        binary.resize(length);  // which the JSON states
      }
      const formats::Bytes joined = formats::gltf::join_chunks({json, formats::bytes_of(binary)});
      return fuzz::hand_back(formats::as_text(joined), {data, max_size});
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has no chunks to tell apart
  }
  fuzz::mutate_bytes(file);
  return fuzz::hand_back(file, {data, max_size});
}
