// Finds the bytes of the arrays that a piece of work is given, with no help from its caller.
#include "core/profile.h"

#include <string.h>

#define REMEMBERED 128

typedef struct {
  CUdeviceptr address;
  size_t bytes;
  // The last piece of work to claim it, or 0 if it has been noted since.
  unsigned long claimant;
} noted_buffer;

// The latest comes first, so it hides any freed buffer that had its memory.
static noted_buffer noted[REMEMBERED];
static int count;
static size_t overflow_bytes;
static unsigned long next_piece = 1;

void profile_note_buffer(CUdeviceptr address, size_t bytes) {
  int place = 0;
  while (place < count && noted[place].address != address)
    place++;
  if (place == REMEMBERED) {
    place--;
    overflow_bytes += noted[place].claimant ? 0 : noted[place].bytes;
  } else if (place == count) {
    count++;
  }
  memmove(noted + 1, noted, (size_t)place * sizeof *noted);
  noted[0] = (noted_buffer){address, bytes, 0};
}

static size_t claim(noted_buffer *self) {
  bool is_new = self->claimant != next_piece;
  self->claimant = next_piece;
  return is_new ? self->bytes : 0;
}

static size_t claim_at(CUdeviceptr address) {
  for (noted_buffer *each = noted; address && each < noted + count; each++)
    if (address - each->address < each->bytes)
      return claim(each);
  return 0;
}

size_t profile_claim_bytes(const void *data, size_t size) {
  size_t bytes = 0;
  CUdeviceptr word;
  for (size_t offset = 0; offset + sizeof word <= size; offset += sizeof word) {
    memcpy(&word, (const char *)data + offset, sizeof word);
    bytes += claim_at(word);
  }
  return bytes;
}

size_t profile_unclaimed_bytes(void) {
  size_t bytes = overflow_bytes;
  for (noted_buffer *each = noted; each < noted + count; each++)
    bytes += each->claimant ? 0 : claim(each);
  return bytes;
}

void profile_end_claims(void) {
  next_piece++;
  overflow_bytes = 0;
}

void profile_forget_buffers(void) {
  count = 0;
  profile_end_claims();
}
