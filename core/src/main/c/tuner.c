// A tuner plugin for NCCL and RCCL. It reads rules from the CSV file that NCCL_TUNER_CONFIG_FILE names, and leaves
// every call that no rule covers to the library. See docs/nccl-tuner.md.
//
// It runs inside other people's jobs. So it never returns an error, which would fail their call; it reads the file once
// in a process and never changes the rules afterwards, so that no call takes a lock; and it needs no header of NCCL.

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

// From nccl_common.h and nccl_tuner.h. The names are in the order of their numbers.
static const char *const COLLECTIVES[] = {"broadcast", "reduce", "allgather", "reducescatter", "allreduce"};
static const char *const ALGORITHMS[] = {"tree", "ring", "collnet_direct", "collnet_chain", "nvls", "nvls_tree", "pat"};
static const char *const PROTOCOLS[] = {"ll", "ll128", "simple"};
enum { ALL_GATHER = 2, ALL_REDUCE = 4 };
enum { RING = 1, PAT = 6 };
enum { SUCCESS = 0, LOG_INFO = 3, LOG_INIT_AND_TUNING = 0x41 };
typedef void (*Logger)(int level, unsigned long subsystems, const char *file, int line, const char *format, ...);

enum {
  ANY = -1,
  // NCCL keeps the count in a signed byte.
  MOST_CHANNELS = 127,
  MOST_FILE_BYTES = 1 << 20,
  PROBLEM_BYTES = 256,
};

enum { COLLECTIVE, MIN_BYTES, MAX_BYTES, ALGORITHM, PROTOCOL, CHANNELS, NODES, RANKS, PIPE_OPS, REGISTERED, FIELDS };
static const char *const FIELD_NAMES[FIELDS] = {"collective", "minBytes", "maxBytes", "algorithm",  "protocol",
                                                "channels",   "nNodes",   "nRanks",   "numPipeOps", "regBuff"};

// NcclTunerPlugin.java reads these two by their layout.
typedef struct {
  int64_t field[FIELDS];
} Rule;

typedef struct {
  int64_t count;
  // Set once a call has found no rule, if these are on trial.
  _Atomic int64_t missed;
  Rule rule[];
} Rules;

// Reading the file

static char *trimmed(char *text) {
  const char *padding = " \t\"";
  text += strspn(text, padding);
  for (char *end = text + strlen(text); end > text && strchr(padding, end[-1]); end--) {
    end[-1] = '\0';
  }
  return text;
}

static bool readName(const char *cell, const char *const *names, int count, int64_t *value) {
  for (*value = 0; *value < count; ++*value) {
    if (!strcmp(cell, names[*value])) {
      return true;
    }
  }
  return false;
}

static bool readField(int field, const char *cell, int64_t *value) {
  switch (field) {
  case COLLECTIVE:
    return readName(cell, COLLECTIVES, COUNT(COLLECTIVES), value);
  case ALGORITHM:
    return readName(cell, ALGORITHMS, COUNT(ALGORITHMS), value);
  case PROTOCOL:
    return readName(cell, PROTOCOLS, COUNT(PROTOCOLS), value);
  default: {
    // A number too large to hold, such as the largest size_t, becomes the largest that fits.
    char *end;
    *value = strtoll(cell, &end, 10);
    return end > cell && *end == '\0' && *value >= ANY;
  }
  }
}

static bool readRule(char *line, int number, Rule *rule, char *problem) {
  for (int field = 0; field < FIELDS || line; field++) {
    const char *cell = line ? trimmed(strsep(&line, ",")) : "";
    if (field >= FIELDS) {
      if (*cell) {
        snprintf(problem, PROBLEM_BYTES, "line %d has more than %d fields", number, FIELDS);
        return false;
      }
    } else if (!*cell && field >= PIPE_OPS) {
      rule->field[field] = ANY;
    } else if (!*cell) {
      snprintf(problem, PROBLEM_BYTES, "line %d lacks %s", number, FIELD_NAMES[field]);
      return false;
    } else if (!readField(field, cell, &rule->field[field])) {
      snprintf(problem, PROBLEM_BYTES, "line %d has '%.40s' for %s%s", number, cell, FIELD_NAMES[field],
               strpbrk(cell, ";\t") ? " (separate the fields with commas)" : "");
      return false;
    }
  }
  if (rule->field[MAX_BYTES] != ANY && rule->field[MAX_BYTES] < rule->field[MIN_BYTES]) {
    snprintf(problem, PROBLEM_BYTES, "line %d has maxBytes below minBytes", number);
    return false;
  }
  return true;
}

// The rules in text, which it overwrites. One bad line gives NULL and a problem: the rest may depend on it, since the
// first match wins.
Rules *collbench_tuner_parse(char *text, char *problem) {
  size_t commas = 0;
  for (char *at = text; *at; at++) {
    // Not tolower, which goes by the program's locale.
    *at = *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at;
    commas += *at == ',';
  }
  Rules *rules = calloc(1, sizeof(Rules) + (commas / RANKS + 1) * sizeof(Rule));
  if (!rules) {
    snprintf(problem, PROBLEM_BYTES, "there is no memory for it");
    return NULL;
  }
  text += strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
  for (int number = 1; *text; number++) {
    char *line = text;
    text += strcspn(text, "\r\n");
    text += !*text ? 0 : strncmp(text, "\r\n", 2) ? 1 : 2;
    line[strcspn(line, "#\r\n")] = '\0';
    char *start = line + strspn(line, " \t\",");
    bool heading = rules->count == 0 && !strncmp(start, "coll", 4) && !strpbrk(start, "0123456789");
    if (*start && !heading && !readRule(line, number, &rules->rule[rules->count++], problem)) {
      free(rules);
      return NULL;
    }
  }
  return rules;
}

// The same for a file.
static Rules *readFile(const char *path, char *problem) {
  char *text = malloc(MOST_FILE_BYTES + 2);
  // A pipe that nobody writes to must not hold up the job.
  int file = text ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  size_t length = 0;
  ssize_t got = -1;
  while (file >= 0 && length <= MOST_FILE_BYTES &&
         ((got = read(file, text + length, MOST_FILE_BYTES + 1 - length)) > 0 || (got < 0 && errno == EINTR))) {
    length += got > 0 ? got : 0;
  }
  Rules *rules = NULL;
  if (got < 0) {
    snprintf(problem, PROBLEM_BYTES, "%m");
  } else if (length > MOST_FILE_BYTES) {
    snprintf(problem, PROBLEM_BYTES, "it is larger than 1 MiB");
  } else if (memchr(text, '\0', length)) {
    snprintf(problem, PROBLEM_BYTES, "it is not plain text (save it as UTF-8)");
  } else {
    text[length] = '\0';
    rules = collbench_tuner_parse(text, problem);
  }
  if (file >= 0) {
    close(file);
  }
  free(text);
  return rules;
}

// The rules in force

// For the command "tune". It puts the rules that it is trying into the first, and reads the second.
_Atomic(Rules *) collbench_tuner_trial;
atomic_int collbench_tuner_nodes;

static Rules noRules;
static _Atomic(Rules *) fileRules;

// Threads that start together may each read the file, and one of them wins. pthread_once would tie the plugin to the
// C library of the build machine, and the jobs' containers often have an older one.
static Rules *rulesInForce(void) {
  Rules *known = collbench_tuner_trial;
  if (known || (known = fileRules)) {
    return known;
  }
  const char *path = getenv("NCCL_TUNER_CONFIG_FILE");
  bool named = path && *path;
  char problem[PROBLEM_BYTES] = "it is not set";
  Rules *rules = named ? readFile(path, problem) : NULL;
  if (!atomic_compare_exchange_strong(&fileRules, &known, rules ? rules : &noRules)) {
    free(rules);
  } else if (!rules) {
    // Not through NCCL, whose warnings show only under NCCL_DEBUG, and replace the program's last error.
    fprintf(stderr, "collbench tuner: warning: no rules from %s: %s; the library chooses by itself\n",
            named ? path : "NCCL_TUNER_CONFIG_FILE", problem);
  }
  return fileRules;
}

// A communicator's context is its two counts, packed into the pointer, so there is nothing to allocate or to free.
// Zero stands for counts that are not known, which only ANY matches.
static void *start(size_t ranks, size_t nodes, Logger log) {
  int count = rulesInForce()->count;
  collbench_tuner_nodes = nodes;
  if (log) {
    log(LOG_INFO, LOG_INIT_AND_TUNING, __func__, __LINE__, "TUNER/collbench: rules %d nRanks %zu nNodes %zu", count,
        ranks, nodes);
  }
  return (void *)((uintptr_t)nodes << 32 | (uint32_t)ranks);
}

static int64_t nodesOf(void *context) { return (uintptr_t)context >> 32; }

static bool fits(int64_t wanted, int64_t actual) { return wanted == ANY || wanted == actual; }

// The first rule for the call whose algorithm and protocol the library offers. A cost below zero says that it does not.
static const int64_t *match(void *context, int collective, size_t bytes, int pipeOps, int registered,
                            const float *costs, int algorithms, int protocols) {
  Rules *rules = rulesInForce();
  const int64_t *found = NULL;
  for (int64_t i = 0; i < rules->count && !found; i++) {
    const int64_t *rule = rules->rule[i].field;
    if (rule[COLLECTIVE] == collective && (int64_t)bytes >= rule[MIN_BYTES] &&
        (rule[MAX_BYTES] == ANY || (int64_t)bytes <= rule[MAX_BYTES]) && fits(rule[NODES], nodesOf(context)) &&
        fits(rule[RANKS], (uint32_t)(uintptr_t)context) && fits(rule[PIPE_OPS], pipeOps) &&
        fits(rule[REGISTERED], registered) && rule[ALGORITHM] < algorithms && rule[PROTOCOL] < protocols &&
        costs[rule[ALGORITHM] * protocols + rule[PROTOCOL]] >= 0) {
      found = rule;
    }
  }
  if (!found && rules == collbench_tuner_trial) {
    atomic_store_explicit(&rules->missed, 1, memory_order_relaxed);
  }
  return found;
}

// The plugin's interface, in each of its versions

// Despite NCCL's type float **, the costs are one flat array, with a row for each algorithm.
static int chooseV4(void *context, int collective, size_t bytes, int pipeOps, float *costs, int algorithms,
                    int protocols, int registered, int *channels) {
  const int64_t *rule = match(context, collective, bytes, pipeOps, registered, costs, algorithms, protocols);
  if (rule) {
    costs[rule[ALGORITHM] * protocols + rule[PROTOCOL]] = 0;
    // For the algorithms that reduce in a switch, NCCL would use channels that it has not set up. From 2.29 on so would
    // its grouped broadcasts, for which it asks about an allgather.
    if (rule[CHANNELS] > 0 && collective != ALL_GATHER && (rule[ALGORITHM] <= RING || rule[ALGORITHM] == PAT)) {
      *channels = rule[CHANNELS] < MOST_CHANNELS ? rule[CHANNELS] : MOST_CHANNELS;
    }
  }
  return SUCCESS;
}

static int chooseV3(void *context, int collective, size_t bytes, int pipeOps, float *costs, int algorithms,
                    int protocols, int *channels) {
  return chooseV4(context, collective, bytes, pipeOps, costs, algorithms, protocols, ANY, channels);
}

// These versions run whatever they are told, and do not say what is safe. LL128 corrupts data on some hardware, and too
// many channels crash. So only what always works is offered, and the channels stay the library's.
static int chooseV2(void *context, int collective, size_t bytes, int hasCollNet, int hasNvls, int pipeOps,
                    int *algorithm, int *protocol, int *channels) {
  (void)hasCollNet, (void)hasNvls, (void)channels;
  float tree = collective == ALL_REDUCE ? 1 : -1;
  const float costs[] = {tree, -1, tree, 1, -1, 1};
  const int64_t *rule = match(context, collective, bytes, pipeOps, ANY, costs, RING + 1, COUNT(PROTOCOLS));
  if (rule) {
    *algorithm = rule[ALGORITHM];
    *protocol = rule[PROTOCOL];
  }
  return SUCCESS;
}

// This version does not say which communicator a call is on, so only rules for any size of communicator can match.
static int chooseV1(int collective, size_t bytes, int hasCollNet, int hasNvls, int pipeOps, int *algorithm,
                    int *protocol, int *channels) {
  return chooseV2(NULL, collective, bytes, hasCollNet, hasNvls, pipeOps, algorithm, protocol, channels);
}

static int initV1(size_t ranks, size_t nodes, Logger log) {
  start(ranks, nodes, log);
  return SUCCESS;
}

static int initV2(size_t ranks, size_t nodes, Logger log, void **context) {
  *context = start(ranks, nodes, log);
  return SUCCESS;
}

static int initV5(void **context, uint64_t id, size_t ranks, size_t nodes, Logger log, void *domains, void *constants) {
  (void)id, (void)domains, (void)constants;
  return initV2(ranks, nodes, log, context);
}

static int finishV1(void) { return SUCCESS; }

static int finishV2(void *context) {
  (void)context;
  return SUCCESS;
}

// Version 6 ends in a function for the size of chunks, which may be NULL. Earlier versions do not look so far.
typedef struct {
  const char *name;
  void *init, *getCollInfo, *finalize, *getChunkSize;
} Plugin;

// Not const: a loader may fill in the table that it is given.
Plugin ncclTunerPlugin_v1 = {"collbench", initV1, chooseV1, finishV1, NULL}; // NCCL 2.19
Plugin ncclTunerPlugin_v2 = {"collbench", initV2, chooseV2, finishV2, NULL}; // 2.21
Plugin ncclTunerPlugin_v3 = {"collbench", initV2, chooseV3, finishV2, NULL}; // 2.22
Plugin ncclTunerPlugin_v4 = {"collbench", initV2, chooseV4, finishV2, NULL}; // 2.24
Plugin ncclTunerPlugin_v5 = {"collbench", initV5, chooseV4, finishV2, NULL}; // 2.28
Plugin ncclTunerPlugin_v6 = {"collbench", initV5, chooseV4, finishV2, NULL}; // 2.30
