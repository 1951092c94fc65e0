#include "init.h"
#include <err.h>
#include <sys/syscall.h>
#include <unistd.h>

void move_fd(int from, int to) {
  if (from == to) return;
  if (dup2(from, to) < 0) err(1, "cannot set up descriptor %d", to);
  close(from);
}

void close_from(int first) {
  if (syscall(SYS_close_range, first, ~0U, 0) == 0) return;
  // Kernels before 5.9.
  for (long fd = sysconf(_SC_OPEN_MAX) - 1; fd >= first; fd--) close(fd);
}
