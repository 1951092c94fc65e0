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

// Node cannot keep Chromium's and node-pty's descriptors out of its children.
void exec_with_stdio_only(char **argv) {
  close_from(STDERR_FILENO + 1);
  execv(argv[0], argv);
  err(1, "cannot run %s", argv[0]);
}
