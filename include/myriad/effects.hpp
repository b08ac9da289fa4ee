#pragma once

namespace myriad {

/// What a view does to its picture after drawing it.
struct Effects {
  /// Keeps light in a float target and applies the tone curve once, at the end.
  bool hdr = false;
};

}  // namespace myriad
