// NVML with H100s behind it. The types and numbers are those of nvml.h.
#include "monitored_gpus.h"

enum { INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, NOT_FOUND = 6, LINKS = 18 };

typedef struct {
  unsigned fieldId, scopeId;
  long long timestamp, latencyUsec;
  int valueType, nvmlReturn;
  union {
    unsigned uiVal;
    unsigned long long ullVal;
  } value;
} FieldValue;

int nvmlInit_v2(void) { return 0; }
int nvmlSystemGetDriverVersion(char *version, unsigned length) { return snprintf(version, length, "570.86.15") < 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char *busId, uintptr_t *gpu) {
  unsigned domain, bus, device, function;
  if (sscanf(busId, "%x:%x:%x.%x", &domain, &bus, &device, &function) != 4)
    return INVALID_ARGUMENT;
  *gpu = bus;
  return exists(bus) && domain + device + function == 0 ? 0 : NOT_FOUND;
}

// clang-format off
int nvmlDeviceGetVbiosVersion(uintptr_t gpu, char *version, unsigned length) ANSWER(snprintf(version, length, "96.00.74.00.01"))
int nvmlDeviceGetTemperature(uintptr_t gpu, int sensor, unsigned *degrees) ANSWER(*degrees = sensor ? 0 : sick(gpu) ? 91 : 55)
int nvmlDeviceGetClockInfo(uintptr_t gpu, int type, unsigned *mhz) ANSWER(*mhz = type == 2 ? 2619 : type != 1 ? 0 : sick(gpu) ? 1200 : 1980)
// Only under its older name, as before driver 535. Bit 0 is idleness.
int nvmlDeviceGetCurrentClocksThrottleReasons(uintptr_t gpu, unsigned long long *bits) ANSWER(*bits = sick(gpu) ? 0x20 : 0x1)
int nvmlDeviceGetTotalEccErrors(uintptr_t gpu, int type, int aggregate, unsigned long long *count) ANSWER(*count = aggregate ? 99 : type ? 0 : COUNTER(gpu))
int nvmlDeviceGetPcieReplayCounter(uintptr_t gpu, unsigned *count) ANSWER(*count = COUNTER(gpu))
int nvmlDeviceGetCurrPcieLinkGeneration(uintptr_t gpu, unsigned *generation) ANSWER(*generation = sick(gpu) ? 3 : 5)
int nvmlDeviceGetCurrPcieLinkWidth(uintptr_t gpu, unsigned *width) ANSWER(*width = sick(gpu) ? 8 : 16)
int nvmlDeviceGetMaxPcieLinkGeneration(uintptr_t gpu, unsigned *generation) ANSWER(*generation = 5)
int nvmlDeviceGetMaxPcieLinkWidth(uintptr_t gpu, unsigned *width) ANSWER(*width = 16)
int nvmlDeviceGetNvLinkState(uintptr_t gpu, unsigned link, int *active) ANSWER(if (link >= LINKS) return INVALID_ARGUMENT; *active = !(sick(gpu) && link == 0))
    // clang-format on

    int nvmlDeviceGetFieldValues(uintptr_t gpu, int count, FieldValue *fields) {
  for (FieldValue *field = fields; field < fields + count; field++) {
    field->nvmlReturn = mute(gpu) || field->fieldId < 161 || field->fieldId > 164 ? NOT_SUPPORTED : 0;
    field->value.ullVal = -1;
    field->valueType = field->fieldId == 164 ? 1 : 3;
    if (field->fieldId == 164)
      field->value.uiVal = 26562;
    else
      field->value.ullVal = field->fieldId == 163 && field->scopeId == 7 ? COUNTER(gpu) : 0;
  }
  return 0;
}
