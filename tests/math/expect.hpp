#pragma once

#include <gtest/gtest.h>

#include <myriad/error.hpp>
#include <myriad/math.hpp>
#include <string>

namespace myriad::test {

inline testing::AssertionResult close_to(DVec3 actual, DVec3 expected, double tolerance = 1e-6) {
  if (glm::distance(actual, expected) <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not ("
                                     << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

/// Whether `call` raises an Error of this code whose message holds `words`.
template <class Call>
testing::AssertionResult refuses(Call call, const std::string& words, ErrorCode code = ErrorCode::invalid_argument) {
  try {
    static_cast<void>(call());
  } catch (const Error& error) {
    const bool right = error.code() == code && std::string{error.what()}.find(words) != std::string::npos;
    return testing::AssertionResult{right} << "it said: " << error.what();
  }
  return testing::AssertionFailure() << "it raised no error";
}

}  // namespace myriad::test
