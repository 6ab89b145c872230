// A family in plain C that counts rows. Each macro gives its library one fault.

#include "plugins/sdk/Abi.h"

#include <string.h>

static void costs(const double *params, double rows,
                  const AsapPromises *promises, AsapCosts *out) {
  out->stateBytes = sizeof(double);
  out->updateNs = out->mergeNs = out->estimateNs = 1;
}

static AsapError createKernel(const double *params, uint64_t seed,
                              void **kernel, size_t *slotSize) {
  *slotSize = sizeof(double);
  return NULL;
}

static void destroyKernel(void *kernel) {}

static void init(const void *kernel, void *slots, size_t count, uint64_t id) {
  memset(slots, 0, count * sizeof(double));
}

static void destroy(const void *kernel, void *slots, size_t count) {}

static AsapError update(const void *kernel, void *slots,
                        const AsapBatch *batch) {
  for (size_t i = 0; i < batch->runCount; ++i)
    ((double *)slots)[batch->runs[i].slot] += (double)batch->runs[i].count;
  return NULL;
}

static AsapError estimate(const void *kernel, const void *slots,
                          const AsapRead *read, AsapEmit emit, void *context) {
  AsapError error = NULL;
  for (size_t i = 0; i < read->count && !error; ++i) {
    const double *count =
        (const double *)slots + (read->slots ? read->slots[i] : i);
    AsapResults row = {sizeof row, 1, &i, count};
    if (*count > 0 || read->language == AsapLanguageSQL)
      error = emit(context, &row);
  }
  return error;
}

static AsapError serialize(const void *kernel, const void *slot,
                           AsapWrite write, void *context) {
  return write(context, slot, sizeof(double));
}

static AsapError deserialize(const void *kernel, void *slot, const char *data,
                             size_t length) {
  if (length != sizeof(double))
    return "the state is damaged";
  memcpy(slot, data, length);
  return NULL;
}

static size_t heapBytes(const void *kernel, const void *slots, size_t count) {
  return 0;
}

static const AsapStatistic rows = {sizeof rows, "rows", 0, AsapMetricExact};

static AsapFamily family = {.size = sizeof family,
                            .name = "test.rows",
                            .statistics = &rows,
                            .statisticCount = 1,
                            .capabilities = AsapExact,
                            .costs = costs,
                            .createKernel = createKernel,
                            .destroyKernel = destroyKernel,
                            .init = init,
                            .destroy = destroy,
                            .update = update,
                            .estimate = estimate,
                            .serialize = serialize,
                            .deserialize = deserialize,
                            .heapBytes = heapBytes};

void definedNowhere(void);

#ifdef NO_ENTRY
#define asapLibrary misnamedEntry
#endif

const AsapLibrary *asapLibrary(void) {
  static const AsapFamily *const families[] = {&family, &family};
  static AsapLibrary library = {ASAP_ABI_VERSION, 1, families};
#if defined(WRONG_VERSION)
  library.abiVersion = 999;
#elif defined(NO_FAMILIES)
  library.familyCount = 0;
#elif defined(NO_MERGE)
  family.mergeRule = AsapMergeDisjoint;
#elif defined(DUPLICATE)
  family.name = "kll";
#elif defined(TWICE)
  library.familyCount = 2;
#elif defined(UNRESOLVED)
  definedNowhere();
#endif
  return &library;
}
