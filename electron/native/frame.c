#include "init.h"
#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Never reads ahead: the next frame may belong to the init inside the sandbox.
static void read_exactly(char *into, size_t size) {
  while (size > 0) {
    ssize_t count = read(ORDERS_FD, into, size);
    if (count <= 0) errx(1, "the supervisor went away");
    into += count;
    size -= count;
  }
}

Frame read_frame(void) {
  uint32_t size;
  read_exactly((char *)&size, sizeof size);
  Frame frame = {.bytes = calloc((size_t)size + 1, 1), .size = size};
  if (!frame.bytes) err(1, "cannot hold the orders");
  read_exactly(frame.bytes, size);
  return frame;
}

char **fields(Frame frame, const char *name) {
  size_t length = strlen(name);
  size_t most = frame.size / (length + 2);
  char **values = calloc(most + 1, sizeof *values);
  if (!values) err(1, "cannot hold the orders");
  size_t count = 0;
  for (char *at = frame.bytes; at < frame.bytes + frame.size; at += strlen(at) + 1) {
    if (strncmp(at, name, length) == 0 && at[length] == '=') values[count++] = at + length + 1;
  }
  return values;
}

char *field(Frame frame, const char *name) {
  char **values = fields(frame, name);
  char *first = values[0];
  free(values);
  return first;
}

long number_field(Frame frame, const char *name) {
  char *value = field(frame, name);
  return value ? atol(value) : 0;
}
