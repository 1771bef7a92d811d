#include "trace/tape.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define CHUNK_BYTES ((size_t)16 << 10)
// A longer recording takes too long to plan, and its graph too much memory.
#define MAX_OPERATIONS 50000

struct chunk {
  chunk *next;
  size_t used, size;
  max_align_t data[];
};

tape *the_tape;

void tape_let_go(tape *self) {
  EACH (variable, each, self->held) {
    each->is_held = false;
    handle_drop(&each->memory->base);
  }
  self->held.count = 0;
}

static void release_tape(handle *base, bool usable) {
  tape *self = (tape *)base;
  EACH (operation, each, self->final.operations)
    if (usable && each->graph.size)
      graph_destroy(&each->graph, base->device);
  tape_let_go(self);
  EACH (handle, each, self->kernels)
    handle_drop(each);
  for (chunk *each; (each = self->chunks);) {
    self->chunks = each->next;
    R_Free(each);
  }
}

const handle_kind tape_kind = {"recording", release_tape};

SEXP tape_new(void) {
  SEXP x = PROTECT(handle_new(&tape_kind, sizeof(tape), NULL));
  R_SetExternalPtrProtected(x, Rf_allocVector(VECSXP, KEPT_PARTS));
  tape *self = handle_get(x, &tape_kind);
  self->handle = x;
  tape_new_epoch(self);
  UNPROTECT(1);
  return x;
}

void *tape_allocate(tape *self, size_t bytes) {
  bytes = (bytes / 16 + 1) * 16;
  if (!self->chunks || self->chunks->used + bytes > self->chunks->size) {
    size_t size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    chunk *fresh = (chunk *)R_Calloc(sizeof(chunk) + size, char);
    *fresh = (chunk){self->chunks, 0, size};
    self->chunks = fresh;
  }
  self->chunks->used += bytes;
  return (char *)self->chunks->data + self->chunks->used - bytes;
}

void append(tape *self, list *to, void *item) {
  if (to->count == to->room) {
    int room = 2 * to->room + 3;
    void **items = (void **)tape_allocate(self, (size_t)room * sizeof(void *));
    for (int i = 0; i < to->count; i++)
      items[i] = to->items[i];
    *to = (list){items, to->count, room};
  }
  to->items[to->count++] = item;
}

void sort_list(list *self, int (*compare)(const void *first, const void *second)) {
  if (self->count > 1)
    qsort((void *)self->items, (size_t)self->count, sizeof(void *), compare);
}

SEXP tape_keep(tape *self, SEXP x, int part) {
  SEXP kept = R_ExternalPtrProtected(self->handle);
  SET_VECTOR_ELT(kept, part, Rf_cons(x, VECTOR_ELT(kept, part)));
  return x;
}

void tape_keep_kernel(tape *self, const kernel *function) {
  EACH (const kernel, each, self->kernels)
    if (each == function)
      return;
  append(self, &self->kernels, (void *)function);
  handle_retain((handle *)function);
}

void tape_refuse(tape *self, const char *action, bool may_retry) {
  if (self->refusal)
    return;
  size_t bytes = strlen(action) + 1;
  self->refusal = memcpy(tape_allocate(self, bytes), action, bytes);
  self->may_retry = may_retry;
}

void tape_refuse_stray(tape *self) {
  tape_refuse(self, "uses an array that is not an argument or a variable of its own code", false);
}

// A plain call would free most of them as it went.
void tape_count_kept(tape *self, size_t bytes) {
  self->kept_bytes += bytes;
  self->largest_kept = bytes > self->largest_kept ? bytes : self->largest_kept;
  if (self->kept_bytes - self->largest_kept > memory_limit(self->base.device) / 4)
    tape_refuse(self, "would keep over a quarter of the device's memory between its steps", false);
}

void tape_use_device(tape *self, device *dev) {
  self->base.device = self->base.device ? self->base.device : dev;
  if (dev != self->base.device)
    raise_handle(text("A function of cuda_jit() cannot use both %s and %s.",
                      device_text(self->base.device), device_text(dev)));
}

void tape_new_epoch(tape *self) {
  static unsigned epochs;
  self->epoch = ++epochs;
}

variable *variable_new(tape *self, variable_kind kind) {
  variable *own = tape_allocate(self, sizeof *own);
  *own = (variable){.kind = kind, .id = self->variables.count, .last_write = -1};
  append(self, &self->variables, own);
  return own;
}

void variable_attach(variable *self, buffer *memory) {
  self->memory = memory;
  self->bytes = memory->bytes;
  memory->recording = recording_number;
  memory->variable = self;
}

variable *variable_of(tape *self, buffer *memory) {
  tape_use_device(self, memory->base.device);
  if (memory->recording != recording_number) {
    variable_attach(variable_new(self, CONSTANT_ARRAY), memory);
    tape_refuse_stray(self);
  }
  variable *own = memory->variable;
  if (!own->is_held) {
    append(self, &self->held, own);
    own->is_held = true;
    handle_retain(&memory->base);
  }
  return own;
}

variable *variable_original(tape *self, variable *own) {
  return own->same_as && own->epoch == self->epoch ? own->same_as : own;
}

int variable_add_slot(tape *self, variable *own) {
  append(self, &self->slots, own);
  own->slot = own->slot ? own->slot : self->slots.count;
  return self->slots.count;
}

variable *variable_in_slot(const tape *self, int slot) {
  return self->slots.items[slot - 1];
}

operation *operation_new(tape *self, operation_kind kind, const void *data, size_t size) {
  operation *own = tape_allocate(self, sizeof *own);
  *own = (operation){.kind = kind, .data = tape_allocate(self, size), .size = size};
  own->site = R_NilValue;
  if (data)
    memcpy(own->data, data, size);
  return own;
}

binding *operation_bind(tape *self, operation *own, variable *to, int offset, bool writes) {
  binding *made = tape_allocate(self, sizeof *made);
  *made = (binding){.to = to, .offset = offset, .writes = writes};
  append(self, &own->bindings, made);
  return made;
}

void operation_add(tape *self, operation *own) {
  own->index = self->operations.count;
  append(self, &self->operations, own);
  self->device_count += is_device_work(own);
  if (self->operations.count > MAX_OPERATIONS || self->term_count > 4 * MAX_OPERATIONS)
    tape_refuse(self, "takes more than 50,000 steps", false);
  EACH (binding, each, own->bindings) {
    variable *to = each->to;
    if (!each->writes)
      continue;
    // The terms that have read it no longer say what they did.
    if (to->was_read)
      tape_new_epoch(self);
    to->was_read = false;
    to->epoch = 0;
    to->writes += to->last_write != own->index;
    to->last_write = own->index;
    if (to->kind == TEMPORARY && is_device_work(own))
      to->memory->is_unfilled = true;
  }
}
