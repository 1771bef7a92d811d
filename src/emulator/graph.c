// An emulated graph is a list of launches, calls and other graphs, which a replay does in order.
#include "emulator/emulator.h"

#include <stdlib.h>
#include <string.h>

// It has one of a kernel, a call and a child.
struct CUgraphNode_st {
  CUgraphNode next;
  emulated_launch launch;
  int (*call)(const void *data);
  CUgraph child;
  // A call's data, or a launch's parameters and then the bytes that they point to.
  void *data[];
};

// A graph and its instances are one object.
struct CUgraph_st {
  CUgraphNode first, last;
  int references;
};

static CUgraphNode add_node(CUgraph graph, size_t extra_bytes) {
  CUgraphNode self = calloc(1, sizeof *self + extra_bytes);
  if (self) {
    *(graph->last ? &graph->last->next : &graph->first) = self;
    graph->last = self;
  }
  return self;
}

static void set_launch(CUgraphNode self, emulated_launch launch) {
  unsigned count = launch.kernel->parameter_count;
  const unsigned *sizes = launch.kernel->parameter_sizes;
  char *next = (char *)(self->data + count);
  for (unsigned i = 0; i < count; next += sizes[i++])
    self->data[i] = memcpy(next, launch.parameters[i], sizes[i]);
  self->launch = launch;
  self->launch.parameters = self->data;
}

CUresult graph_add_launch(CUgraph graph, emulated_launch launch) {
  size_t extra_bytes = 0;
  for (unsigned i = 0; i < launch.kernel->parameter_count; i++)
    extra_bytes += sizeof(void *) + launch.kernel->parameter_sizes[i];
  CUgraphNode self = add_node(graph, extra_bytes);
  if (self)
    set_launch(self, launch);
  return self ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult graph_add_call(CUgraph graph, int (*call)(const void *data), const void *data,
                        size_t bytes) {
  CUgraphNode self = add_node(graph, bytes);
  if (!self)
    return CUDA_ERROR_OUT_OF_MEMORY;
  self->call = call;
  memcpy(self->data, data, bytes);
  return CUDA_SUCCESS;
}

static CUresult create(CUgraph *graph, unsigned flags) {
  *graph = malloc(sizeof **graph);
  if (!*graph)
    return CUDA_ERROR_OUT_OF_MEMORY;
  **graph = (struct CUgraph_st){NULL, NULL, 1};
  return CUDA_SUCCESS;
}

static CUresult as_launch(emulated_launch *launch, const CUDA_KERNEL_NODE_PARAMS *given) {
  *launch = (emulated_launch){.parameters = given->kernelParams,
                              .shared_bytes = given->sharedMemBytes,
                              .grid = {given->gridDimX, given->gridDimY, given->gridDimZ},
                              .block = {given->blockDimX, given->blockDimY, given->blockDimZ}};
  return launch_complete(launch, given->func);
}

// Nodes run in the order of their making, so that is the only order that edges can ask for.
static CUresult add_edges(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                          const CUgraphEdgeData *edges, size_t count) {
  return count == 1 && from[0]->next == to[0] ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult add_kernel(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                           const CUDA_KERNEL_NODE_PARAMS *given) {
  emulated_launch launch;
  CUresult status = as_launch(&launch, given);
  status = status == CUDA_SUCCESS ? graph_add_launch(graph, launch) : status;
  *node = graph->last;
  return status;
}

static CUresult change_kernel(CUgraphExec ready, CUgraphNode node,
                              const CUDA_KERNEL_NODE_PARAMS *given) {
  emulated_launch launch;
  CUresult status = as_launch(&launch, given);
  if (status != CUDA_SUCCESS || launch.kernel != node->launch.kernel)
    return CUDA_ERROR_INVALID_VALUE;
  emulator_disturb();
  set_launch(node, launch);
  return CUDA_SUCCESS;
}

static CUresult add_child(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                          CUgraph child) {
  *node = add_node(graph, 0);
  if (!*node)
    return CUDA_ERROR_OUT_OF_MEMORY;
  (*node)->child = child;
  child->references++;
  return CUDA_SUCCESS;
}

static CUresult begin_capture(CUstream stream, unsigned mode) {
  return stream->graph ? CUDA_ERROR_ILLEGAL_STATE : create(&stream->graph, 0);
}

static CUresult end_capture(CUstream stream, CUgraph *graph) {
  *graph = stream->graph;
  stream->graph = NULL;
  return *graph ? CUDA_SUCCESS : CUDA_ERROR_ILLEGAL_STATE;
}

static CUresult instantiate(CUgraphExec *ready, CUgraph graph, unsigned long long flags) {
  graph->references++;
  *ready = (CUgraphExec)graph;
  return CUDA_SUCCESS;
}

static CUresult replay(CUgraphExec ready, CUstream stream) {
  CUresult status = CUDA_SUCCESS;
  for (CUgraphNode each = ((CUgraph)ready)->first; each; each = each->next) {
    if (each->launch.kernel)
      status = emulator_run(each->launch);
    else if (each->child)
      status = replay((CUgraphExec)each->child, stream);
    else if (each->call(each->data) != 0)
      status = CUDA_ERROR_LAUNCH_FAILED;
    // Each launch may be too short for a pause of its own.
    if (status == CUDA_SUCCESS && each->next)
      status = emulator_poll();
    if (status != CUDA_SUCCESS)
      break;
  }
  return status;
}

static CUresult destroy(CUgraph graph) {
  if (--graph->references > 0)
    return CUDA_SUCCESS;
  emulator_disturb();
  for (CUgraphNode each = graph->first, next; each; each = next) {
    next = each->next;
    if (each->child)
      destroy(each->child);
    free(each);
  }
  free(graph);
  return CUDA_SUCCESS;
}

static CUresult destroy_instance(CUgraphExec ready) {
  return destroy((CUgraph)ready);
}

void emulator_fill_graphs(driver_table *table) {
  table->cuStreamBeginCapture = begin_capture;
  table->cuStreamEndCapture = end_capture;
  table->cuGraphCreate = create;
  table->cuGraphAddKernelNode = add_kernel;
  table->cuGraphAddChildGraphNode = add_child;
  table->cuGraphAddDependencies = add_edges;
  table->cuGraphExecKernelNodeSetParams = change_kernel;
  table->cuGraphInstantiateWithFlags = instantiate;
  table->cuGraphLaunch = replay;
  table->cuGraphDestroy = destroy;
  table->cuGraphExecDestroy = destroy_instance;
}
