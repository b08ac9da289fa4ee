#include <array>
#include <csetjmp>
#include <cstdio>

// After <cstdio>, which it needs.
#include <jpeglib.h>

// After <jpeglib.h>: without its settings, the message codes silently get other numbers.
#include <jerror.h>

#include "base/fail.hpp"
#include "formats/images.hpp"

// libjpeg's errors come back by longjmp. So the function that calls setjmp owns nothing: its caller does.
namespace myriad::formats {
namespace {

/// Encoders write about ten. Each costs a pass over the image, so a small file of thousands would take minutes.
constexpr int max_scans = 256;

struct Decoder {
  jpeg_decompress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{};
  std::jmp_buf on_failure{};
  std::array<char, JMSG_LENGTH_MAX> message{};
  ~Decoder() { jpeg_destroy_decompress(&jpeg); }
};

Decoder& decoder_of(j_common_ptr jpeg) { return *static_cast<Decoder*>(jpeg->client_data); }

[[noreturn]] void give_up(j_common_ptr jpeg, std::string_view reason) {
  reason.copy(decoder_of(jpeg).message.data(), JMSG_LENGTH_MAX - 1);
  std::longjmp(decoder_of(jpeg).on_failure, 1);
}

[[noreturn]] void on_error(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> text{};
  jpeg->err->format_message(jpeg, text.data());
  give_up(jpeg, text.data());
}

/// libjpeg only warns of missing or garbled data, and paints it grey.
void on_message(j_common_ptr jpeg, int /*level*/) {
  const int code = jpeg->err->msg_code;
  if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER) {
    give_up(jpeg, "the data is cut short");
  }
  if (code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) {
    on_error(jpeg);
  }
}

void on_progress(j_common_ptr jpeg) {
  if (decoder_of(jpeg).jpeg.input_scan_number > max_scans) {
    give_up(jpeg, "it has too many progressive scans");
  }
}

void read_rows(jpeg_decompress_struct& jpeg, Rgba8* pixels) {
  jpeg.out_color_space = JCS_EXT_RGBA;
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    auto* row = reinterpret_cast<JSAMPROW>(pixels + (std::size_t{jpeg.output_scanline} * jpeg.output_width));
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);
}

bool try_decode(Decoder& decoder, ByteSpan bytes, Rgba8* pixels) {
  decoder.jpeg.err = jpeg_std_error(&decoder.errors);
  decoder.jpeg.client_data = &decoder;
  decoder.errors.error_exit = on_error;
  decoder.errors.emit_message = on_message;
  decoder.progress.progress_monitor = on_progress;
  if (setjmp(decoder.on_failure) != 0) {
    return false;
  }
  jpeg_create_decompress(&decoder.jpeg);
  decoder.jpeg.progress = &decoder.progress;
  jpeg_mem_src(&decoder.jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&decoder.jpeg, TRUE);
  if (pixels != nullptr) {
    read_rows(decoder.jpeg, pixels);
  }
  return true;
}

}  // namespace

Size decode_jpeg(ByteSpan bytes, Rgba8* pixels) {
  Decoder decoder;
  if (!try_decode(decoder, bytes, pixels)) {
    fail(ErrorCode::bad_file, "cannot decode the JPEG: {}", decoder.message.data());
  }
  if (decoder.jpeg.num_components == 4) {
    fail(ErrorCode::unsupported, "the JPEG is CMYK; save it as RGB");
  }
  return {decoder.jpeg.image_width, decoder.jpeg.image_height};
}

}  // namespace myriad::formats
