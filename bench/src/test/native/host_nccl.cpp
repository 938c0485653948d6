// NCCL and RCCL for the host-memory HIP runtime. Ranks talk through rings in shared memory, from their streams'
// threads. Like NCCL before 2.28 it has no alltoall, gather or scatter.
//
// With STAND_IN_FAILS_AT a transfer of so many bytes never ends and is reported as an asynchronous error.

#include "nccl_choice.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fcntl.h>
#include <map>
#include <set>
#include <string>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace {

const int MOST_RANKS = 8;
const size_t RING_BYTES = 1 << 18;
const size_t WIDTHS[] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1};
const int AVG = 4;
const int REMOTE_ERROR = 6;

struct Ring {
  std::atomic<size_t> written, read;
  char data[RING_BYTES];
};

struct Board {
  std::atomic<int> arrived;
  char networks[MOST_RANKS][64];
  Ring rings[MOST_RANKS][MOST_RANKS];
};

struct UniqueId {
  char path[128];
};

struct Transfer {
  bool sends;
  int peer;
  char *at;
  size_t bytes;
};

struct Comm {
  Board *board;
  int rank, size, device;
  KernelBinder combine, divide;
  bool fnuz;
  Tuning tuning;
  unsigned long calls = 0;
  bool connected = false;
  std::atomic<int> error{0};
  std::atomic<bool> aborted{false};
};

thread_local int groupDepth = 0;
thread_local std::map<std::pair<Comm *, hipStream_t>, std::vector<Transfer>> groupedTransfers;
thread_local std::vector<Work> atGroupEnd;

// Ranks on different networks never hear from each other. A host id of its own puts a rank on a host of its own.
void connect(Comm *comm) {
  if (comm->size == 1 || std::exchange(comm->connected, true)) {
    return;
  }
  int next = (comm->rank + 1) % comm->size;
  std::string network = comm->board->networks[comm->rank];
  spinUntil([=] { return network == comm->board->networks[next]; });
  std::string ends = std::to_string(comm->rank) + "[0] -> " + std::to_string(next) + "[0]";
  info(variable("NCCL_HOSTID").empty()
           ? "Channel 00 : " + ends + " via SHM/direct/direct"
           : "Channel 00/0 : " + ends + " [send] via NET/" + network + (network == "Socket" ? "/0" : "/0/GDRDMA"));
}

// Moves as much as the ring allows, and says whether that was anything.
bool advance(Ring &ring, Transfer &transfer) {
  std::atomic<size_t> &position = transfer.sends ? ring.written : ring.read;
  size_t filled = ring.written - ring.read;
  size_t offset = position % RING_BYTES;
  size_t bytes = std::min({transfer.bytes, transfer.sends ? RING_BYTES - filled : filled, RING_BYTES - offset});
  transfer.sends ? memcpy(ring.data + offset, transfer.at, bytes) : memcpy(transfer.at, ring.data + offset, bytes);
  position += bytes;
  transfer.at += bytes;
  transfer.bytes -= bytes;
  return bytes > 0;
}

// The transfers on one ring go in order; those on different rings, side by side.
void exchange(Comm *comm, std::vector<Transfer> transfers) {
  for (bool done = false; !done && !comm->aborted;) {
    spinUntil([&] {
      std::set<std::pair<bool, int>> taken;
      bool moved = false;
      for (Transfer &transfer : transfers) {
        if (transfer.bytes > 0 && taken.insert({transfer.sends, transfer.peer}).second) {
          auto &rings = comm->board->rings;
          moved |=
              advance(transfer.sends ? rings[comm->rank][transfer.peer] : rings[transfer.peer][comm->rank], transfer);
        }
      }
      done = taken.empty();
      return done || moved || comm->aborted;
    });
  }
}

struct Arguments {
  const void *send, *receive;
  size_t count;
  int type, op, root;
};

void logCall(const std::string &function, Arguments call, Comm *comm, hipStream_t stream) {
  INFO(COLL,
       "%s: opCount %lx sendbuff %p recvbuff %p count %zu datatype %d op %d root %d comm %p [nranks=%d] stream %p%s",
       function.c_str(), comm->calls, call.send, call.receive, call.count, call.type, call.op, std::max(0, call.root),
       comm, comm->size, stream, IS_RCCL ? (" task 0 globalrank " + std::to_string(comm->rank)).c_str() : "");
}

int issue(const std::string &function, Arguments call, Comm *comm, hipStream_t stream, Work work) {
  logCall(function, call, comm, stream);
  comm->calls++; // Not for sends and receives: those of one group share their number.
  size_t bytes = call.count * WIDTHS[call.type];
  if (int refused = comm->size > 1 ? checkAlgorithm(function) : 0) {
    return refused;
  }
  connect(comm);
  static const int slowProtocol = setting("STAND_IN_SLOW_PROTOCOL", -1);
  size_t blocks = function == "AllGather" || function == "ReduceScatter" ? comm->size : 1;
  if (comm->size > 1 && bytes > 0 &&
      choose(comm->tuning, comm->rank, function, blocks * bytes, bytes) == slowProtocol) {
    enqueue(stream, comm->device, [] { usleep(3000); });
  }
  if (bytes == (size_t)setting("STAND_IN_FAILS_AT", -1)) {
    work = [=] {
      comm->error = REMOTE_ERROR;
      spinUntil([=] { return comm->aborted.load(); });
    };
  }
  enqueue(stream, comm->device, work);
  return 0;
}

void runKernel(KernelBinder kernel, std::vector<size_t> values) {
  std::vector<void *> arguments;
  for (size_t &value : values) {
    arguments.push_back(&value);
  }
  Work work;
  kernel(&work, arguments.data(), 1, 1);
  work();
}

// Each rank sends each receiver its part, which lies at receiver * stride, and the receivers reduce what they get.
int reduce(const void *send, void *receive, size_t count, int type, int op, int root, bool scatters, Comm *comm,
           hipStream_t stream) {
  size_t bytes = count * WIDTHS[type];
  const char *function = scatters ? "ReduceScatter" : root < 0 ? "AllReduce" : "Reduce";
  return issue(function, {send, receive, count, type, op, root}, comm, stream, [=] {
    std::vector<char> parts(comm->size * bytes + 16);
    bool receives = root < 0 || root == comm->rank;
    std::vector<Transfer> transfers;
    for (int peer = 0; peer < comm->size; peer++) {
      transfers.push_back({true, peer, (char *)send + scatters * peer * bytes, root < 0 || root == peer ? bytes : 0});
      transfers.push_back({false, peer, &parts[peer * bytes], receives ? bytes : 0});
    }
    exchange(comm, transfers);
    if (receives && bytes > 0) {
      size_t sum = (size_t)parts.data();
      size_t how = type | op << 8 | comm->fnuz << 16;
      for (int peer = 1; peer < comm->size; peer++) {
        runKernel(comm->combine, {sum, sum, sum + peer * bytes, bytes, how});
      }
      if (op == AVG) {
        runKernel(comm->divide, {sum, sum + bytes, (size_t)comm->size, how});
      }
      memcpy(receive, parts.data(), bytes);
    }
  });
}

// Every rank gets the data of the root, or of all ranks one after another.
int spread(const void *send, void *receive, size_t count, int type, int root, Comm *comm, hipStream_t stream) {
  size_t bytes = count * WIDTHS[type];
  std::vector<Transfer> transfers;
  for (int peer = 0; peer < comm->size; peer++) {
    transfers.push_back({true, peer, (char *)send, root < 0 || root == comm->rank ? bytes : 0});
    transfers.push_back(
        {false, peer, (char *)receive + (root < 0) * peer * bytes, root < 0 || root == peer ? bytes : 0});
  }
  return issue(root < 0 ? "AllGather" : "Broadcast", {send, receive, count, type, 0, root}, comm, stream,
               [=] { exchange(comm, transfers); });
}

KernelBinder kernel(const char *name) {
  hipModule_t module;
  hipFunction_t function = nullptr;
  (void)(hipModuleLoadData(&module, "// reduce") || hipModuleGetFunction(&function, module, name));
  return (KernelBinder)function;
}

} // namespace

extern "C" {

int ncclGroupStart() {
  groupDepth++;
  return 0;
}

int ncclGroupEnd() {
  if (--groupDepth == 0) {
    for (auto &[where, transfers] : std::exchange(groupedTransfers, {})) {
      connect(where.first);
      enqueue(where.second, where.first->device, [comm = where.first, all = transfers] { exchange(comm, all); });
    }
    for (Work &work : std::exchange(atGroupEnd, {})) {
      work();
    }
  }
  return 0;
}

int ncclGetUniqueId(UniqueId *id) {
  int file = memfd_create("board", MFD_CLOEXEC);
  snprintf(id->path, sizeof id->path, "/proc/%d/fd/%d", getpid(), file);
  return ftruncate(file, sizeof(Board)) ? 2 : 0;
}

int ncclCommInitRank(Comm **out, int size, UniqueId id, int rank) {
  int file = open(id.path, O_RDWR);
  void *board = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  Comm *comm = new Comm{(Board *)board, rank, size, 0, kernel("combineElements"), kernel("divideElements"), false};
  if (board == MAP_FAILED || size > MOST_RANKS || hipGetDevice(&comm->device)) {
    return 2;
  }
  comm->fnuz = IS_RCCL && (setting("STAND_IN_HIP_VERSION", 0) < 70000000 || setting("STAND_IN_CAPABILITY", 90) == 94);
  if (IS_RCCL && getenv("STAND_IN_FATAL")) {
    warn("NUMA auto balancing enabled which can lead to variability in the RCCL performance!", 0);
    log("init.cc:1", "[FATAL ERROR]: " + variable("STAND_IN_FATAL"));
    return 2;
  }
  info(std::string(IS_RCCL ? "RCCL" : "NCCL") + " version " + std::to_string(version()));
  std::string network = chooseNetwork();
  if (network.empty()) {
    return warn("Error: network " + variable("NCCL_NET") + " not found.", INVALID_USAGE);
  }
  info("Using network " + network);
  snprintf(comm->board->networks[rank], sizeof comm->board->networks[rank], "%s", network.c_str());
  searchTopology();
  sleep(setting("STAND_IN_INIT_SECONDS", 0));
  comm->board->arrived++;
  ncclGroupStart();
  atGroupEnd.push_back([=] {
    spinUntil([=] { return comm->board->arrived == size; });
    if (version() < 22200) {
      connect(comm);
    }
    comm->tuning = startTuner(size, variable("NCCL_HOSTID").empty() ? 1 : size);
    INFO(INIT, "ncclCommInitRank comm %p rank %d nranks %d cudaDev %d nvmlDev %d busId %x commId 0x%zx - Init COMPLETE",
         comm, rank, size, comm->device, comm->device, 0xa0000 + 0x1000 * comm->device,
         std::hash<std::string>()(id.path));
    *out = comm;
  });
  return ncclGroupEnd();
}

// The fields of ncclConfig_t in version 2.30.
struct Config {
  size_t size;
  unsigned magic, version;
  int blocking, cgaClusterSize, minCTAs, maxCTAs;
  const char *netName;
  int splitShare, trafficClass;
  const char *commName;
  int collnetEnable, CTAPolicy, shrinkShare, nvlsCTAs, nChannelsPerNetPeer, nvlinkCentricSched, graphUsageMode,
      numRmaCtx, maxP2pPeers;
};

int ncclCommInitRankConfig(Comm **out, int size, UniqueId id, int rank, Config *config) {
  if (config->size != sizeof(Config) || config->magic != 0xcafebeef || config->version < 23000 || config->netName ||
      config->commName || config->blocking != INT32_MIN || config->numRmaCtx != INT32_MIN) {
    return warn("ncclConfig_t argument not initialized via NCCL_CONFIG_INITIALIZER", 4);
  }
  info("Tuning P2P operations with maxP2pPeers = " + std::to_string(config->maxP2pPeers));
  return ncclCommInitRank(out, size, id, rank);
}

// clang-format off
#define DONE(...) { __VA_ARGS__; return 0; }

int ncclGetVersion(int *code) DONE(*code = version())
void ncclResetDebugInit() { resetLog(); }
const char *ncclGetLastError(Comm *) { return lastError.c_str(); }
const char *ncclGetErrorString(int result) { return result == REMOTE_ERROR ? "remote process exited" : "system error"; }
int ncclCommGetAsyncError(Comm *comm, int *result) DONE(*result = comm->error)
int ncclCommAbort(Comm *comm) DONE(comm->aborted = true)
int ncclCommDestroy(Comm *comm)
    DONE(finishTuner(comm->tuning), munmap(comm->board, sizeof(Board)), delete comm, info("Destroy COMPLETE"))
int ncclMemAlloc(void **address, size_t bytes) { return hipMalloc(address, bytes) != hipSuccess; }
int ncclMemFree(void *address) { return hipFree(address) != hipSuccess; }
int ncclCommRegister(Comm *, void *buffer, size_t, void **handle) DONE(info("registered"), *handle = buffer)
int ncclCommDeregister(Comm *, void *handle) { return handle == nullptr; }
int ncclCommWindowRegister(Comm *, void *buffer, size_t, void **window, int flags)
    DONE(info("window with flags " + std::to_string(flags)), *window = buffer)
int ncclCommWindowDeregister(Comm *, void *window) { return window == nullptr; }

#define BUFFERS const void *send, void *receive, size_t count, int type
#define WHERE Comm *comm, hipStream_t stream
int ncclAllReduce(BUFFERS, int op, WHERE) { return reduce(send, receive, count, type, op, -1, false, comm, stream); }
int ncclReduce(BUFFERS, int op, int root, WHERE) { return reduce(send, receive, count, type, op, root, false, comm, stream); }
int ncclReduceScatter(BUFFERS, int op, WHERE) { return reduce(send, receive, count, type, op, -1, true, comm, stream); }
// RCCL says this on each call, and takes another path for bytes. With STAND_IN_TRACE the tests can see both.
static void noteAllGather(int type) {
    if (IS_RCCL) info("RCCL DIRECT ALLGATHER");
    if (getenv("STAND_IN_TRACE")) fprintf(stderr, "all_gather of type %d, %s\n", type, logs(TUNING) ? "choice told" : logsInfo ? "logged" : "quiet");
}
int ncclAllGather(BUFFERS, WHERE) { noteAllGather(type); return spread(send, receive, count, type, -1, comm, stream); }
int ncclBroadcast(BUFFERS, int root, WHERE) { return spread(send, receive, count, type, root, comm, stream); }

static int transfer(Transfer what, WHERE) {
    ncclGroupStart();
    groupedTransfers[{comm, stream}].push_back(what);
    return ncclGroupEnd();
}
int ncclSend(char *at, size_t count, int type, int peer, WHERE) { logCall("Send", {nullptr, at, count, type, 0, peer}, comm, stream); return transfer({true, peer, at, count * WIDTHS[type]}, comm, stream); }
int ncclRecv(char *at, size_t count, int type, int peer, WHERE) { logCall("Recv", {nullptr, at, count, type, 0, peer}, comm, stream); return transfer({false, peer, at, count * WIDTHS[type]}, comm, stream); }
}
