# NVTX, against a tool that is written with NVIDIA's own declarations, and prints what it is told.

tool_code <- r"(
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  char name[100];
  int depth;
} domain_state;

static nvtxDomainHandle_t create(const char *given) {
  domain_state *self = calloc(1, sizeof *self);
  snprintf(self->name, sizeof self->name, "%s", given);
  return (nvtxDomainHandle_t)self;
}

static int push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range) {
  domain_state *self = (domain_state *)domain;
  if (!self)
    return 0;
  int is_sound = range->version == NVTX_VERSION && range->size == NVTX_EVENT_ATTRIB_STRUCT_SIZE &&
                 range->messageType == NVTX_MESSAGE_TYPE_ASCII && !range->colorType;
  fprintf(stderr, "%s %d %s\n", self->name, self->depth, is_sound ? range->message.ascii : "?");
  return self->depth++;
}

static int pop(nvtxDomainHandle_t domain) {
  domain_state *self = (domain_state *)domain;
  if (self)
    fprintf(stderr, "%s %d end\n", self->name, --self->depth);
  return 0;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  const NvtxExportTableVersionInfo *version = export_table(NVTX_ETID_VERSIONINFO);
  const NvtxExportTableCallbacks *callbacks = export_table(NVTX_ETID_CALLBACKS);
  if (version->struct_size != sizeof *version || version->version != NVTX_VERSION ||
      callbacks->struct_size != sizeof *callbacks || export_table(NVTX_ETID_RESERVED0))
    return 0;
  version->SetInjectionNvtxVersion(NVTX_VERSION);
  const unsigned sizes[] = {0, NVTX_CBID_CORE_SIZE, NVTX_CBID_CUDA_SIZE, NVTX_CBID_OPENCL_SIZE,
                            NVTX_CBID_CUDART_SIZE, NVTX_CBID_CORE2_SIZE, NVTX_CBID_SYNC_SIZE};
  NvtxFunctionTable table;
  for (unsigned module = 1, size; module <= NVTX_CB_MODULE_SYNC; module++) {
    if (!callbacks->GetModuleFunctionTable(module, &table, &size) || size != sizes[module] ||
        table[0] || table[size])
      return 0;
    for (unsigned id = 1; id < size; id++)
      *table[id] = 0;
  }
  if (callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_SIZE, &table, 0))
    return 0;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, 0);
  *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)create;
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop;
  return ACCEPTS;
}
)"

built_tool <- function(accepts, frame = parent.frame()) {
  include <- dirname(dirname(toolkit_file("include", "nvtx3", "nvToolsExt.h")))
  tool <- withr::local_tempfile(fileext = ".so", .local_envir = frame)
  flags <- c("-shared", "-fPIC", paste0("-DACCEPTS=", accepts), paste0("-I", include), "-o", tool)
  expect_identical(system2("cc", c(shQuote(flags), "-x", "c", "-"), input = tool_code), 0L)
  tool
}

# Only our own domain's, since NVIDIA's libraries load the tool too.
told <- function(run) {
  sub("^cudar ", "", grep("^cudar \\d", strsplit(run$stderr, "\n")[[1]], value = TRUE))
}

test_that("a tool gets a range around each piece of work and each compile", {
  env <- c(NVTX_INJECTION64_PATH = built_tool(1), CUDAR_CACHE_DIR = withr::local_tempdir())
  run <- in_new_r(env = env, {
    saxpy <- cuda_kernel(.(saxpy_code))
    x <- cuda_array(diag(2))
    saxpy(4, 1, x, x, .n = 4)
    catch(saxpy(4, 1, x, x, .block = 2000))
    profile <- cuda_profile(exp(x %*% x))
    cuda_graph(saxpy(4, 1, x, x, .n = 4))()
    x[]
  })
  expect_identical(run$value, 4 * diag(2))
  names <- c(
    "compile saxpy", "upload", "saxpy", "saxpy", "cublasDgemm", "compile store(exp)", "store(exp)",
    "cuda_graph", "download"
  )
  expect_identical(told(run), paste(0, rbind(names, "end")))
})

test_that("a tool that declines, or is missing, changes nothing", {
  for (path in c(built_tool(0), tempfile())) {
    run <- in_new_r(env = c(NVTX_INJECTION64_PATH = path), cuda_profile(cuda_zeros(1))$name)
    expect_identical(list(run$value, told(run)), list("zeros", character()))
  }
})
