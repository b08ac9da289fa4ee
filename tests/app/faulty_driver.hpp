#pragma once

namespace myriad::test {

/// Faults that no software driver has. The test program stands between Myriad and wgpu to add them.
struct DriverFaults {
  bool second_adapter = false;  ///< Each adapter is listed twice.
  int refusals = 0;             ///< So many questions about a surface are answered with no format.
  int losses = 0;               ///< So many surfaces are lost when they are next asked for a picture.
};
inline DriverFaults driver_faults;

}  // namespace myriad::test
