# Structs, vector types, enums, strings and lists of arrays as arguments.

records <- cuda_module("
  #include <cuda_fp16.h>
  enum Mode { OFF, ON, BOTH = 1 << 4 };
  enum class Level : signed char { low = -1, high = 1 };
  struct Base { char tag; };
  namespace sim {
    struct Particle : Base {
      float3 position;
      double mass;
      bool alive;
      Mode mode;
      char name[6];
      short counts[2];
      static const int limit = 3;
      __device__ double weight() const { double g = 10; return g * mass; }
    };
  }
  typedef struct { float a, b; } Floats;
  template <class T> struct Settings {
    T rate; int n; struct { float low, high; } range; double m[2][3];
  };
  struct __align__(16) Padded { char c; alignas(8) int i; };
  struct Matrix { int rows; const double *scale; float *elements; };
  struct Flags { unsigned a : 3, b : 5; };
  union Either { int i; float f; };
  class Secret { int hidden; public: int shown; };
  __constant__ Settings<float> settings;
  __device__ sim::Particle favourites[2];

  __global__ void step(sim::Particle *p) {
    p += threadIdx.x;
    p->position.z += p->weight(); p->alive = !p->alive; p->mode = (Mode)(p->mode | ON);
    p->name[0] -= 32; p->counts[1] += p->tag;
  }
  __global__ void read(Settings<double> s, Padded p, double *out) {
    out[0] = s.rate; out[1] = s.n; out[2] = s.range.high; out[3] = s.m[0][2]; out[4] = p.i;
    out[5] = settings.m[1][0] + favourites[1].mass;
  }
  __global__ void update(Settings<double> *s) { s->n++; s->m[1][0] = -1; }
  extern \"C\" __global__ void floats(const Floats *x, double *out) { *out = x[1].a; }
  __global__ void vectors(float3 v, dim3 d, double2 z, uchar4 c, float3 *points) {
    points[1].y = v.z + d.y + z.y + c.w;
  }
  __global__ void wide(float4 *x) { x->w = 1; }
  __global__ void enums(Mode mode, Level level, Level *out) { out[mode == BOTH] = level; }
  __global__ void flip(bool *x) { x[threadIdx.x] = !x[threadIdx.x]; }
  __global__ void halve(__half by, __half *x) { x[threadIdx.x] = __hmul(x[threadIdx.x], by); }
  __global__ void shout(const char *from, char *to, const char **words) {
    to[0] = from[1]; to[1] = words[1][0];
  }
  __global__ void totals(const double **x, float *const *out) {
    if (x[threadIdx.x]) *out[threadIdx.x] = x[threadIdx.x][0] + x[threadIdx.x][1];
  }
  __global__ void scale(Matrix m) { if (threadIdx.x < m.rows) m.elements[threadIdx.x] *= *m.scale; }
  __global__ void odd(Flags f, Either e, Secret s, int *out) { *out = f.b + e.i + s.shown; }
  __global__ void both(bool *out, bool *in) { out[0] = !in[0]; }
  #define FIELD(type, name) type name
  struct Mixed { double *out; double from[2]; int n; FIELD(int, count); };
  __global__ void mixed(Mixed m) { *m.out = m.from[1] + m.count; }
  struct Counts { unsigned a, b; };
  __global__ void counts(Counts *c) { c->b = c->a; }
  __global__ void scratch(Either *x) { x->i = 0; }")

particles <- function() {
  x <- data.frame(
    id = c("a", "b"), tag = c(1L, 2L), mass = c(0.1, 2), alive = c(TRUE, FALSE),
    mode = factor(c("OFF", "BOTH")), name = c("ada", "b\u00f6b"), row.names = c("first", "second")
  )
  x$position <- rbind(c(1, 2, 3), c(4, 5, 6))
  x$counts <- cbind(1:2, 3:4)
  x
}

settings <- list(n = 3, rate = 0.1, range = c(low = 1, high = 2.5), m = rbind(1:3, 4:6) + 0)
padded <- list(c = 1, i = -7)

test_that("a data frame is an array of structs, in and out", {
  expected <- particles()
  expected$position[, 3] <- c(4, 26)
  expected$alive <- c(FALSE, TRUE)
  expected$mode <- factor(c("ON", "17"), c("BOTH", "OFF", "ON", "17"))
  expected$name <- c("Ada", "B\u00f6b")
  expected$counts[, 2] <- c(4L, 6L)
  expect_identical(expect_visible(records$step(particles(), .block = 2)), expected)
  expect_identical(records$step(particles()[0, ], .n = 0), particles()[0, ])
})

test_that("a named list is a struct, by value or through a pointer", {
  expect_identical(
    records$read(settings, padded, numeric(6), .block = 1)[1:5], c(0.1, 3, 2.5, 3, -7)
  )
  expected <- settings
  expected$n <- 4L
  expected$m[2, 1] <- -1
  expect_identical(records$update(settings, .block = 1), expected)
})

test_that("a module's struct is set and read as a list", {
  cuda_global(records, "settings") <- settings
  cuda_global(records, "favourites") <- particles()
  expect_identical(records$read(settings, padded, numeric(6), .block = 1)[6], 6)
  expect_equal(
    cuda_global(records, "settings", "list"),
    list(rate = 0.1, n = 3L, range = list(low = 1, high = 2.5), m = settings$m),
    tolerance = 1e-7
  )
  favourites <- cuda_global(records, "favourites", "list")
  shown <- c("name", "counts", "alive")
  expect_identical(as.list(favourites[shown]), as.list(particles()[shown]))
  expect_identical(favourites$position, cbind(x = c(1, 4), y = c(2, 5), z = c(3, 6)))
  expect_identical(favourites$mode, c("OFF", "BOTH"))
  expect_type(cuda_global(records, "settings"), "raw")
})

test_that("a struct that does not fit says what is wrong", {
  read <- function(s) records$read(s, padded, numeric(6), .block = 1)
  step <- function(...) records$step(transform(particles(), ...), .block = 2)
  expect_errors_snapshot(
    read(settings[-1]), read(c(settings, rat = 1)), read(1:10), read(replace(settings, "n", 0.5)),
    read(replace(settings, "n", NA)), read(replace(settings, "m", list(t(settings$m)))),
    read(replace(settings, "range", list(1:3))), step(mode = "MAYBE"), step(name = "too long"),
    step(position = 1:2), step(mass = "heavy"), step(alive = NA), records$step(c(1, 2), .block = 1),
    records$read(settings, 1L, 0, .block = 1)
  )
})

test_that("numbers for a struct of one type are converted, and never misread", {
  expect_identical(records$floats(c(1, 2, 3, 4), 0, .block = 1), 3)
  expect_identical(records$floats(cuda_array(1:4, "float"), 0, .block = 1), 3)
  expect_identical(records$floats(data.frame(b = 1:2, a = 5:6), 0, .block = 1), 6)
  expect_identical(records$floats(writeBin(c(1, 2, 3, 4), raw(), size = 4), 0, .block = 1), 3)
  expect_refused(records$floats(cuda_array(c(1, 2, 3, 4)), 0, .block = 1), "\"float\"")
  expect_refused(records$floats(c(1, 2, 3), 0, .block = 1), "takes 2 numbers")
  expect_warning(
    records$floats(matrix(0, 3, 2), 0, .block = 1), "t\\(x\\)", class = "cuda_layout_warning"
  )
})

test_that("what cannot be described takes bytes, and says so", {
  int <- function(...) writeBin(c(...), raw())
  expect_identical(records$odd(int(16L), int(10L), int(0L, 100L), 0, .block = 1), 112L)
  expect_refused(records$odd(list(a = 1, b = 2), raw(4), raw(8), 0, .block = 1), "4 bytes")
  expect_refused(records$odd(raw(4), 1L, raw(8), 0, .block = 1), "not known")
  expect_refused(records$odd(raw(4), raw(4), list(shown = 1), 0, .block = 1), "8 bytes")
  expect_silent(records$scratch(cuda_zeros(4, "raw"), .block = 1))
  x <- cuda_array(5L)
  expect_warning(records$scratch(x, .block = 1), "as they are", class = "cuda_layout_warning")
  expect_identical(x[], 0L)
})

test_that("vector types take their numbers, or a list", {
  run <- function(points, z = c(0, 100)) {
    records$vectors(c(1, 2, 3), list(x = 1, y = 20, z = 1), z, 1:4, points, .block = 1)
  }
  expect_identical(run(matrix(0, 3, 2)), cbind(0, c(0, 127, 0)))
  expect_identical(
    run(data.frame(x = 1:2, y = 0, z = 0), 100i), data.frame(x = c(1, 2), y = c(0, 127), z = 0)
  )
  expect_warning(run(matrix(0, 2, 3)), class = "cuda_layout_warning")
  expect_refused(records$vectors(1:2, 1:3, 0, 1:4, NULL, .block = 1), "3 numbers")
  expect_refused(records$vectors(1:3, 1:3, 0, c(1, 2, 3, 256), NULL, .block = 1), "256")
  expect_refused(records$wide(cuda_view(cuda_zeros(8, "float"), 2), .block = 1), "multiple of 16")
})

test_that("an enum takes a name or a number", {
  expect_identical(records$enums("BOTH", "high", c("low", "low"), .block = 1), c("low", "high"))
  expect_identical(records$enums(0, -1L, c(0, 0), .block = 1), c(-1L, 0L))
  expect_refused(records$enums("on", 1, 0, .block = 1), "\"OFF\", \"ON\", \"BOTH\"")
  expect_refused(records$enums(0, 200, 0, .block = 1), "cannot hold")
})

test_that("a bool * takes logicals, on the host or the device", {
  expect_identical(records$flip(c(TRUE, FALSE), .block = 2), c(FALSE, TRUE))
  x <- cuda_array(c(TRUE, FALSE, TRUE))
  expect_identical(expect_invisible(records$flip(cuda_view(x, 2), .block = 2))[], c(TRUE, FALSE))
  expect_identical(x[], c(TRUE, TRUE, FALSE))
  expect_refused(records$flip(cuda_array(c(TRUE, NA)), .block = 2), "Element 2 .* is NA")
  expect_refused(records$flip(cuda_array(1L), .block = 1), "\"logical\"")
})

test_that("halves are rounded once, on the host and on the device alike", {
  x <- c(1 / 3, 2049, 2051, 1 + 2^-11 + 2^-40, 65519, 2^-25, 3 * 2^-25, -0, -Inf, NaN, NA)
  rounded <- c(1365 / 4096, 2048, 2052, 1 + 2^-10, 65504, 0, 2^-23, 0, -Inf, NaN, NA)
  expect_identical(records$halve(0.5, x, .block = 1), replace(rounded, 1, rounded[1] / 2))
  expect_identical(records$halve(1, cuda_array(x), .block = 1)[], rounded)
  expect_identical(records$halve(2, cuda_array(c(1.5, NA), "float"), .block = 1)[], c(3, NA))
  expect_identical(records$halve(2, as.raw(c(0, 0x3c)), .block = 1), as.raw(c(0, 0x40)))
  expect_refused(records$halve(1, 65520, .block = 1), "cannot hold")
  expect_refused(records$halve(1, cuda_array(65520), .block = 1), "cannot hold")
  expect_refused(records$halve(1, cuda_array(1L), .block = 1), "\"float\"")
})

test_that("every 16-bit float comes back as it went", {
  at <- list(label = "x", launch = new.env())
  bits <- writeBin(0:65535, raw(), size = 2)
  for (type in c("half", "bfloat16")) {
    x <- .Call(C_unpacked_numbers, bits, type, FALSE)
    kept <- rep(!is.na(x), each = 2)
    expect_identical(.Call(C_packed_numbers, x, type, "x")[kept], bits[kept])
    on_device <- sent_narrowed(cuda_array(x, "float"), type, TRUE, at)
    expect_identical(on_device$sent[][kept], bits[kept])
    expect_identical(on_device$result()[], x)
  }
})

test_that("strings are passed as UTF-8", {
  expect_identical(records$shout("cat", "..\u00e9", c("one", "two"), .block = 1), "at\u00e9")
  expect_refused(records$shout(c("a", "b"), "", "", .block = 1), "one string")
  expect_refused(records$shout(NA_character_, "", "", .block = 1), "one string")
})

test_that("a list of arrays is a pointer to pointers", {
  out <- list(a = cuda_zeros(1, "float"), b = 0, c = 5)
  result <- records$totals(list(cuda_array(c(1, 2)) * 2, 10:11, NULL), out, .block = 3)
  expect_identical(cuda_collect(result), list(a = 6, b = 21, c = 5))
  expect_identical(out$a[], 6)
  expect_refused(
    records$totals(list(cuda_array(1:2)), list(0), .block = 1), "element 1 of argument 1"
  )
  expect_refused(records$totals(c(1, 2), list(0), .block = 1), "list of arrays")
})

test_that("a struct's pointers take arrays, on any stream and in a graph", {
  x <- cuda_array(c(1, 2, 3), "float")
  before <- x + 0
  m <- list(rows = 2, scale = cuda_array(10), elements = cuda_view(x, 2))
  expect_invisible(records$scale(m, .block = 4, .stream = cuda_stream()))
  expect_identical(x[], c(1, 20, 30))
  graph <- cuda_graph(records$scale(m, .block = 4))
  expect_output(print(graph), "1 step ")
  between <- x + 0
  graph()
  expect_identical(
    list(before[], between[], as.vector(x)), list(c(1, 2, 3), c(1, 20, 30), c(1, 200, 300))
  )
  expect_identical(
    records$scale(list(rows = 1, scale = 3, elements = 1:2), .block = 1),
    list(rows = 1, scale = 3, elements = c(3, 2))
  )
  cuda_free(x)
  expect_error(graph(), class = "cuda_handle_error")
})

test_that("cuda_jit() gives the same with structs", {
  f <- cuda_jit(function(x, rate) {
    out <- records$read(replace(settings, "rate", rate), padded, cuda_zeros(6), .block = 1)
    records$scale(list(rows = 1, scale = out, elements = x), .block = 1)
    sum(x)
  })
  results <- suppressMessages(
    vapply(c(2, 3, 4), function(rate) f(cuda_array(c(1, 1), "float"), rate), 0)
  )
  expect_identical(results, c(3, 4, 5))
})

test_that("layouts are kept by an image and through a link, and are the same for a GPU", {
  code <- "struct P { char c; double d; short s[3]; };
    __global__ void f(P p, double *x) { *x = p.d + p.s[2]; }"
  image <- unserialize(serialize(cuda_link(cuda_compile(code, options = "-rdc=true")), NULL))
  expect_identical(cuda_kernel(image = image)(list(c = 0, d = 0.5, s = 1:3), 0, .block = 1), 3.5)
  toolkit_file("include", "cuda_fp16.h")
  layouts <- function(image) {
    kernels <- attr(image, "kernels")
    stats::setNames(lapply(kernels, `[[`, "layouts"), kernel_names(kernels))[names(records)]
  }
  source <- module_state(records)$source
  expect_identical(
    layouts(compile_source(source, nvrtc("sm_80", "ptx"))),
    layouts(compile_source(source, emulator_builder(NULL)))
  )
})

test_that("an unknown option is named", {
  expect_refused(records$flip(TRUE, .blocks = 1), "`.blocks` is no option")
})

test_that("names decide the order of a vector type's numbers", {
  first_y <- function(points) records$vectors(1:3, 0, 0, numeric(4), points, .block = 1)
  expect_identical(
    first_y(cbind(z = 1:2, y = 3:4, x = 5:6)), cbind(z = c(1, 2), y = c(3, 4), x = c(5, 6))
  )
  expect_identical(
    first_y(rbind(y = c(1, 2), x = 3:4, z = 5:6)), rbind(y = c(1, 4), x = c(3, 4), z = c(5, 6))
  )
  expect_identical(records$floats(rbind(b = 1:2, a = 3:4), 0, .block = 1), 4)
  expect_identical(
    records$wide(c(w = 0, z = 2, y = 3, x = 4), .block = 1), c(w = 1, z = 2, y = 3, x = 4)
  )
  moved <- particles()
  colnames(moved$position) <- c("z", "y", "x")
  expect_identical(records$step(moved, .block = 2)$position[, "z"], c(2, 24))
  on_device <- cuda_array(rbind(y = 1:2, x = 3:4, z = 5:6), "float")
  expect_warning(first_y(on_device), "by position", class = "cuda_layout_warning")
  expect_warning(first_y(numeric(7)), "lacks some", class = "cuda_layout_warning")
})

test_that("C packs a plain list as R does", {
  plain <- list(c = 1, i = -7)
  for (p in list(plain, rev(plain), structure(plain, class = "padded"), unlist(plain))) {
    expect_identical(records$read(settings, p, numeric(6), .block = 1)[5], -7)
  }
  read <- function(...) records$read(settings, list(...), numeric(6), .block = 1)
  expect_refused(read(c = 1, i = NA), "no NA")
  expect_refused(read(c = 1, j = 1), "no member")
  expect_refused(read(c = 1, c = 1), "names")
  expect_refused(read(c = 300, i = 1), "cannot hold")
  expect_refused(records$step(c("a", "b"), .block = 1), "data frame")
})

test_that("a column comes back in the type of its member", {
  skip_if_not_installed("bit64")
  x <- particles()
  x$mass <- bit64::as.integer64(c(5, 6))
  expect_identical(records$step(x, .block = 2)$mass, c(5, 6))
})

test_that("whole numbers of another type go as they are, with a warning", {
  x <- cuda_array(c(7L, 0L))
  expect_warning(records$counts(x, .block = 1), class = "cuda_layout_warning")
  expect_identical(x[], c(7L, 7L))
})

test_that("one array for two narrow pointers keeps the write", {
  x <- cuda_array(c(FALSE, FALSE, FALSE))
  records$both(x, x, .block = 1)
  expect_identical(x[], c(TRUE, FALSE, FALSE))
  expect_refused(records$both(x, cuda_view(x, 2), .block = 1), "overlaps")
  records$both(cuda_view(x, 3), cuda_view(x, 2, 1), .block = 1)
  expect_identical(x[], c(TRUE, FALSE, TRUE))
})

test_that("a view that one member reads shows what another has written", {
  x <- cuda_array(c(1, 2, 3))
  view <- cuda_view(x, 1, 2)
  records$mixed(list(out = x, from = view, n = 0, count = 10), .block = 1, .stream = cuda_stream())
  expect_identical(list(x[], view[]), list(c(12, 2, 3), c(12, 2)))
})

test_that(".cuda() returns what a kernel writes to a data frame", {
  expected <- records$step(particles(), .block = 2)
  expect_identical(.cuda(records$step, p = particles(), blockDim = 2), expected)
  expect_identical(.cuda(records$step, p = particles(), blockDim = 2, outputs = "p"), expected)
  expect_identical(.cuda(records$read, settings, padded, numeric(6), blockDim = 1)[5], -7)
})
