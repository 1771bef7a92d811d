// NVIDIA's enums, as C types and as tables of names.
#pragma once

#include "api/enum_values.h"

// The test of our declarations takes the types from NVIDIA's headers instead.
#ifndef CUDAR_NVIDIA_HEADERS
#define ENUM_MEMBER(name, number) name = number,
#define ENUM_TYPEDEF(type) typedef enum { VALUES_OF_##type(ENUM_MEMBER) } type;
ENUM_TYPES(ENUM_TYPEDEF)
#endif

#define ENUM_ID(type) ENUM_##type,
typedef enum { ENUM_TYPES(ENUM_ID) ENUM_COUNT } enum_id;

typedef struct {
  const char *name;
  int number;
} enum_member;

typedef struct {
  const char *name;
  const enum_member *members;
  int count;
} enum_table;

extern const enum_table enum_tables[ENUM_COUNT];

// NULL for a number that the table lacks.
const char *enum_name(enum_id type, int number);
// ENUM_COUNT for an unknown name.
enum_id enum_find(const char *type_name);
