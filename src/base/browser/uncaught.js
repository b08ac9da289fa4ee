// A C++ exception that leaves `main` or a callback would reach the page as an object with no message.
addToLibrary({
  $myriadUncaught: {},

  myriad_rethrow__deps: ["$myriadUncaught", "$UTF8ToString", "myriad_explain"],
  // Emscripten hands whatever ends a program to `quit_`.
  myriad_rethrow__postset: `
    quit_ = (status, thrown) => {
      myriadUncaught.thrown = thrown;
      throw thrown instanceof WebAssembly.Exception ? new Error(UTF8ToString(_myriad_explain())) : thrown;
    };`,
  myriad_rethrow: () => {
    throw myriadUncaught.thrown;
  },
});
