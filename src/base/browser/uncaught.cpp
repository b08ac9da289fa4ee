// For uncaught.js.
#include <exception>
#include <string>

extern "C" {

void myriad_rethrow();

/// The message of the exception that `myriad_rethrow` throws.
const char* myriad_explain() {
  static std::string message;
  try {
    myriad_rethrow();
  } catch (const std::exception& error) {
    message = error.what();
  } catch (...) {
    message = "a C++ exception was not caught";
  }
  return message.c_str();
}
}
