// The GPUs that the stand-ins for NVML and AMD SMI know. A handle is the GPU's bus number.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Buses a0 to a7 are the devices of host_hip.cpp. The GPU on b0 is sick, and that on b1 supports no query.
static int exists(unsigned bus) { return (bus >= 0xa0 && bus <= 0xa7) || bus == 0xb0 || bus == 0xb1; }
static int mute(uintptr_t gpu) { return gpu == 0xb1; }

// A sick GPU is hot and throttled, has a link down, and its errors rise. STAND_IN_SICK_GPU names one more by its index.
static int sick(uintptr_t gpu) {
  const char *index = getenv("STAND_IN_SICK_GPU");
  return gpu == 0xb0 || (index && gpu == 0xa0u + atoi(index));
}

// No counter starts at zero, since only a rise is an error.
#define COUNTER(gpu)                                                                                                   \
  ({                                                                                                                   \
    static uint64_t rise;                                                                                              \
    5 + (sick(gpu) ? ++rise : 0);                                                                                      \
  })

#define ANSWER(...)                                                                                                    \
  {                                                                                                                    \
    if (mute(gpu))                                                                                                     \
      return NOT_SUPPORTED;                                                                                            \
    __VA_ARGS__;                                                                                                       \
    return 0;                                                                                                          \
  }
