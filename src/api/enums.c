#include "api/enums.h"

#include <string.h>

#define MEMBER(name, number) {#name, number},
#define MEMBERS(type) static const enum_member members_##type[] = {VALUES_OF_##type(MEMBER)};
ENUM_TYPES(MEMBERS)

#define TABLE(type) {#type, members_##type, sizeof members_##type / sizeof(enum_member)},
const enum_table enum_tables[ENUM_COUNT] = {ENUM_TYPES(TABLE)};

const char *enum_name(enum_id type, int number) {
  const enum_table *table = &enum_tables[type];
  for (int i = 0; i < table->count; i++)
    if (table->members[i].number == number)
      return table->members[i].name;
  return NULL;
}

enum_id enum_find(const char *type_name) {
  int id = 0;
  while (id < ENUM_COUNT && strcmp(enum_tables[id].name, type_name) != 0)
    id++;
  return (enum_id)id;
}
