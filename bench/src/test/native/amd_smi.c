// AMD SMI in its VERSION: 24 with MI250s behind it, or 26 with MI300s. The types and numbers are those of amdsmi.h.
#include "monitored_gpus.h"

enum { INVAL = 1, NOT_SUPPORTED = 2, NOT_FOUND = 31, NOT_INIT = 32 };
enum { STRING = VERSION < 26 ? 64 : 256, SHORT_STRING = VERSION < 26 ? 32 : 256 };

typedef union {
  struct {
    uint64_t function : 3, device : 5, bus : 8, domain : 48;
  };
  uint64_t as_uint;
} Bdf;

typedef struct {
  char name[STRING], build_date[SHORT_STRING], part_number[STRING], version[SHORT_STRING];
} Vbios;

typedef struct {
  uint64_t correctable, uncorrectable, deferred, reserved[5];
} ErrorCount;

typedef struct {
  struct {
    uint16_t max_width;
    uint32_t max_speed, interface_version, slot_type;
    uint64_t reserved[10];
  } fixed;
  struct {
    uint16_t width;
    uint32_t speed, bandwidth;
    uint64_t replay_count, others[17];
  } metric;
  uint64_t reserved[32];
} Pcie;

typedef struct {
  uint16_t header[2], temperatures[6], activities[3], average_socket_power;
  uint64_t energy_accumulator, system_clock_counter;
  uint16_t average_clocks[7], current_clocks[7];
  uint32_t throttle_status;
  uint16_t fan_speed, pcie_link_width, pcie_link_speed;
  uint32_t activity_acc[2];
  uint16_t temperature_hbm[4];
  uint64_t firmware_timestamp;
  uint16_t voltages[3];
  uint64_t indep_throttle_status;
  uint16_t current_socket_power, vcn_activity[4];
  uint32_t gfxclk_lock_status;
  uint16_t xgmi_link_width, xgmi_link_speed;
  uint64_t pcie_acc[5], xgmi_read_data_acc[8], xgmi_write_data_acc[8];
  uint16_t current_gfxclks[8], other_clocks[12], jpeg_activity[32];
  uint32_t pcie_nak_acc[2];
#if VERSION >= 26
  uint64_t accumulation_counter, prochot_acc, ppt_acc, socket_thm_acc, vr_thm_acc, hbm_thm_acc;
  char partitions[4096];
#endif
} Metrics;

static int started;

int amdsmi_init(uint64_t flags) {
  started = flags == 2;
  return started ? 0 : INVAL;
}

int amdsmi_get_lib_version(uint32_t *version) {
  if (VERSION < 26 && !started)
    return NOT_INIT;
  *version = VERSION;
  return 0;
}

int amdsmi_get_processor_handle_from_bdf(Bdf bdf, uintptr_t *gpu) {
  *gpu = bdf.bus;
  return exists(bdf.bus) && !bdf.domain && !bdf.device && !bdf.function ? 0 : NOT_FOUND;
}

static void fill(Metrics *metrics, uintptr_t gpu) {
  memset(metrics, 0xff, sizeof *metrics);
#if VERSION >= 26
  metrics->xgmi_link_width = 16;
  metrics->xgmi_link_speed = 32;
  metrics->accumulation_counter = metrics->prochot_acc = metrics->ppt_acc = 1000;
  metrics->socket_thm_acc = COUNTER(gpu);
#else
  metrics->indep_throttle_status = sick(gpu) ? 1ull << 36 : 0;
#endif
}

// clang-format off
int amdsmi_get_gpu_metrics_info(uintptr_t gpu, Metrics *metrics) ANSWER(fill(metrics, gpu))
int amdsmi_get_gpu_driver_info(uintptr_t gpu, char (*texts)[STRING]) ANSWER(strcpy(texts[0], "6.10.5"); strcpy(texts[2], "amdgpu"))
int amdsmi_get_gpu_vbios_info(uintptr_t gpu, Vbios *vbios) ANSWER(*vbios = (Vbios){"AMD", "2024/09/25", "113-M3", "022.040.003"})
int amdsmi_get_temp_metric(uintptr_t gpu, int sensor, int metric, int64_t *degrees) ANSWER(if (sensor != 1 || metric) return NOT_SUPPORTED; *degrees = sick(gpu) ? 91 : 55)
int amdsmi_get_clock_info(uintptr_t gpu, int type, uint32_t *mhz) ANSWER(*mhz = type == 4 ? 2619 : type ? 0 : sick(gpu) ? 1200 : 1980)
int amdsmi_get_gpu_total_ecc_count(uintptr_t gpu, ErrorCount *count) ANSWER(*count = (ErrorCount){COUNTER(gpu)})
int amdsmi_get_gpu_ecc_count(uintptr_t gpu, uint64_t block, ErrorCount *count) ANSWER(*count = (ErrorCount){block == 0x80 ? COUNTER(gpu) : 0})
int amdsmi_get_pcie_info(uintptr_t gpu, Pcie *pcie) ANSWER(*pcie = (Pcie){{16, 32000, 5}, {sick(gpu) ? 8 : 16, sick(gpu) ? 8000 : 32000, 0, COUNTER(gpu)}})
#if VERSION >= 26
int amdsmi_get_gpu_xgmi_link_status(uintptr_t gpu, uint32_t *status) ANSWER(memcpy(status, (uint32_t[]){8, 2, !sick(gpu), 1, 1, 1, 1, 1, 1}, 9 * sizeof *status))
#endif
    // clang-format on
