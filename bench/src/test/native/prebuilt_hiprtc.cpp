// A run-time compiler that knows the answers: given the source of a kernel file, it gives that file's PTX.

#include <fstream>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>
#include <iterator>
#include <string>

struct _hiprtcProgram {
  bool known;
  std::string code;
};

static std::string contents(const std::string &name) {
  std::ifstream file(KERNEL_FOLDER "/" + name);
  return {std::istreambuf_iterator<char>(file), {}};
}

#if HIP_VERSION_MAJOR >= 7
using Texts = const char *const *;
#else
using Texts = const char **;
#endif

#define DONE(...)                                                                                                      \
  {                                                                                                                    \
    __VA_ARGS__;                                                                                                       \
    return HIPRTC_SUCCESS;                                                                                             \
  }

// clang-format off
const char *hiprtcGetErrorString(hiprtcResult) { return "not the source of a kernel file"; }
hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name, int, Texts, Texts)
    DONE(*program = new _hiprtcProgram{contents(name) == source, contents(std::string(name) + ".ptx") + '\0'})
hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int, Texts) { return program->known ? HIPRTC_SUCCESS : HIPRTC_ERROR_COMPILATION; }
hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program) DONE(delete *program)
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram, size_t *bytes) DONE(*bytes = 0)
hiprtcResult hiprtcGetProgramLog(hiprtcProgram, char *) DONE()
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *bytes) DONE(*bytes = program->code.size())
hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code) DONE(program->code.copy(code, std::string::npos))
