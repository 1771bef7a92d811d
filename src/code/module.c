#include "code/module.h"

#include "code/entries.h"
#include "code/jit.h"
#include "core/memory.h"
#include "core/profile.h"

static void release_module(handle *base, bool usable) {
  const module *self = (module *)base;
  if (usable && self->id)
    TRY_DRIVER(base->device, cuModuleUnload, (self->id));
}

static const handle_kind module_kind = {"module", release_module};

static int load(module *self, const void *image, jit_options *options, SEXP given) {
  jit_options_fill(options, given);
  return TRY_DRIVER(self->base.device, cuModuleLoadDataEx,
                    (&self->id, image, options->count, options->names, options->values));
}

// The handle has the driver's log as an attribute.
SEXP r_module_load(SEXP bytes, SEXP where, SEXP given) {
  device *dev = as_device(where);
  device_enter(dev);
  SEXP x = PROTECT(handle_new(&module_kind, sizeof(module), dev));
  module *self = handle_get(x, &module_kind);
  const char *image = jit_terminated(bytes);
  jit_options *options = (jit_options *)R_alloc(1, sizeof *options);
  const char *log = options->errors;

  int status = load(self, image, options, given);
  if (status == CUDA_ERROR_OUT_OF_MEMORY) {
    memory_reclaim(dev);
    status = load(self, image, options, given);
  }
  if (status != CUDA_SUCCESS) {
    self->id = NULL;
    const char *message = NULL;
    if (status == CUDA_ERROR_NO_BINARY_FOR_GPU)
      message = text("This image has no code for %s. Compile it for sm_%d%d.", device_text(dev),
                     device_attribute(dev, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                     device_attribute(dev, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    else if (*log)
      message = text("The driver could not load the image:\n%s", log);
    status_raise(dev->backend, LIBRARY_DRIVER, "cuModuleLoadDataEx", status, message, log);
  }
  SEXP notes = PROTECT(utf8_string(options->notes));
  Rf_setAttrib(x, Rf_install("log"), notes);
  UNPROTECT(2);
  return x;
}

module *module_enter(SEXP x) {
  module *self = handle_get(x, &module_kind);
  device_enter(self->base.device);
  return self;
}

SEXP r_module_symbols(SEXP x) {
  const module *self = module_enter(x);
  device *dev = self->base.device;
  unsigned count = 0;
  DRIVER(dev, cuModuleGetFunctionCount, (&count, self->id));
  CUfunction *functions = (CUfunction *)R_alloc(count + 1, sizeof(CUfunction));
  if (count)
    DRIVER(dev, cuModuleEnumerateFunctions, (functions, count, self->id));
  SEXP symbols = PROTECT(Rf_allocVector(STRSXP, count));
  for (unsigned i = 0; i < count; i++) {
    const char *symbol = "";
    DRIVER(dev, cuFuncGetName, (&symbol, functions[i]));
    SET_STRING_ELT(symbols, i, Rf_mkCharCE(symbol, CE_UTF8));
  }
  UNPROTECT(1);
  return symbols;
}

static CUfunction find_function(const module *self, SEXP symbol) {
  CUfunction function = NULL;
  DRIVER(self->base.device, cuModuleGetFunction, (&function, self->id, as_string(symbol, "name")));
  return function;
}

// The driver marks the end of the parameters by refusing the index.
static bool parameter_size(device *dev, CUfunction function, int index, size_t *size) {
  size_t offset;
  int status = TRY_DRIVER(dev, cuFuncGetParamInfo, (function, (size_t)index, &offset, size));
  if (status != CUDA_ERROR_INVALID_VALUE)
    status_check(dev->backend, LIBRARY_DRIVER, "cuFuncGetParamInfo", status);
  return status == CUDA_SUCCESS;
}

SEXP r_module_parameter_sizes(SEXP x, SEXP symbol) {
  const module *self = module_enter(x);
  CUfunction function = find_function(self, symbol);
  size_t size = 0;
  int count = 0;
  while (parameter_size(self->base.device, function, count, &size))
    count++;
  SEXP sizes = PROTECT(Rf_allocVector(INTSXP, count));
  for (int i = 0; i < count && parameter_size(self->base.device, function, i, &size); i++)
    INTEGER(sizes)[i] = (int)size;
  UNPROTECT(1);
  return sizes;
}

static void release_kernel(handle *base, bool usable) {
  (void)usable;
  const kernel *self = (kernel *)base;
  if (self->module)
    handle_drop(self->module);
}

const handle_kind kernel_kind = {"kernel", release_kernel};

static void read_parameters(kernel *self, SEXP signature) {
  SEXP sizes = list_get(signature, "size"), ways = list_get(signature, "passing");
  SEXP elements = list_get(signature, "element");
  for (int i = 0; i < self->count; i++) {
    parameter *each = &self->parameters[i];
    each->passing = (passing)(INTEGER(ways)[i] - 1);
    each->type = element_find(CHAR(STRING_ELT(elements, i)));
    each->size = (size_t)INTEGER(sizes)[i];
    each->is_composite = LOGICAL(list_get(signature, "is_composite"))[i];
    each->width = INTEGER(list_get(signature, "width"))[i];
    each->alignment = INTEGER(list_get(signature, "alignment"))[i];
  }
}

// `signature` is a data frame that R has already checked against the parameters' sizes.
SEXP r_kernel_load(SEXP x, SEXP symbol, SEXP name, SEXP signature, SEXP prints) {
  module *parent = module_enter(x);
  device *dev = parent->base.device;
  int count = LENGTH(list_get(signature, "size"));
  size_t size = sizeof(kernel) + (size_t)count * sizeof(parameter);
  SEXP result = PROTECT(handle_new(&kernel_kind, size, dev));
  R_SetExternalPtrProtected(
      result, Rf_list3(name, list_get(signature, "type"), list_get(signature, "name")));
  kernel *self = handle_get(result, &kernel_kind);
  self->module = &parent->base;
  handle_retain(self->module);
  self->id = find_function(parent, symbol);
  self->label = profile_kernel_name(kernel_name(result));
  self->prints = Rf_asLogical(prints);
  self->count = count;
  read_parameters(self, signature);
  DRIVER(dev, cuFuncGetAttribute,
         (&self->shared_limit, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, self->id));
  if (device_attribute(dev, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH))
    DRIVER(dev, cuFuncGetAttribute,
           (&self->cluster_width, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, self->id));
  // Its author has chosen the size, which may be more than every GPU allows.
  if (self->cluster_width)
    DRIVER(dev, cuFuncSetAttribute,
           (self->id, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
  UNPROTECT(1);
  return result;
}

// NA for an attribute that this driver does not know.
SEXP r_kernel_attribute(SEXP x, SEXP attribute) {
  const kernel *self = handle_get(x, &kernel_kind);
  device *dev = self->base.device;
  device_enter(dev);
  int value = 0;
  CUfunction_attribute which = (CUfunction_attribute)Rf_asInteger(attribute);
  int status = TRY_DRIVER(dev, cuFuncGetAttribute, (&value, which, self->id));
  if (status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_NOT_SUPPORTED)
    return Rf_ScalarInteger(NA_INTEGER);
  status_check(dev->backend, LIBRARY_DRIVER, "cuFuncGetAttribute", status);
  return Rf_ScalarInteger(value);
}

const char *kernel_name(SEXP x) {
  return CHAR(STRING_ELT(CAR(R_ExternalPtrProtected(x)), 0));
}

const char *kernel_parameter_type(SEXP x, int index) {
  return CHAR(STRING_ELT(CADR(R_ExternalPtrProtected(x)), index));
}

const char *kernel_parameter_name(SEXP x, int index) {
  return CHAR(STRING_ELT(CADDR(R_ExternalPtrProtected(x)), index));
}
