// The one function of zlib that reading needs: it ties cooked levels to their mesh.
#include <zlib.h>

#include <array>
#include <cstdint>
#include <span>

uLong crc32_z(uLong crc, const Bytef* buf, z_size_t len) {
  static constexpr auto table = [] {
    std::array<std::uint32_t, 256> remainders{};
    for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
      remainders[byte] = byte;
      for (int bit = 0; bit < 8; ++bit) {
        remainders[byte] = (remainders[byte] >> 1U) ^ ((remainders[byte] & 1U) * 0xedb88320U);
      }
    }
    return remainders;
  }();
  std::uint32_t sum = ~crc;
  for (const Bytef byte : std::span{buf, len}) {
    sum = (sum >> 8U) ^ table[(sum ^ byte) & 0xffU];
  }
  return ~sum;
}
