// Device code has memcpy() and memset() built in. CUDA lacks the others, so many sources define
// their own. These are templates, which give way to those.
#pragma once

#include "detail/callable.h"

template <class = void> CUDAR_CALLABLE size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

template <class = void> CUDAR_CALLABLE int strncmp(const char *x, const char *y, size_t most) {
  for (size_t i = 0; i < most; i++)
    if (x[i] != y[i] || !x[i])
      return (unsigned char)x[i] - (unsigned char)y[i];
  return 0;
}

template <class = void> CUDAR_CALLABLE int strcmp(const char *x, const char *y) {
  return strncmp<>(x, y, ~(size_t)0);
}

template <class = void> CUDAR_CALLABLE int memcmp(const void *x, const void *y, size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    if (int difference = ((const unsigned char *)x)[i] - ((const unsigned char *)y)[i])
      return difference;
  return 0;
}

template <class = void> CUDAR_CALLABLE void *memmove(void *to, const void *from, size_t bytes) {
  for (size_t step = 0; step < bytes; step++) {
    size_t i = to < from ? step : bytes - 1 - step;
    ((char *)to)[i] = ((const char *)from)[i];
  }
  return to;
}
