// A session's loopback is a network namespace that one idle process holds. The holder reads a pipe,
// the lease, which the supervisor and each running command keep open, and ends when the last of
// them does. So it outlives the supervisor only for a job, and nobody ever has to signal it.
#include "init.h"
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void await_end_of_file(int fd) {
  char byte;
  while (read(fd, &byte, 1) > 0) continue;
}

void hold_loopback(void) {
  close_from(STDERR_FILENO + 1);
  // Lets the bwrap that made the namespace exit.
  pid_t holder = fork();
  if (holder < 0) err(1, "cannot fork");
  if (holder > 0) _exit(0);

  int lease[2];
  if (pipe(lease) < 0) err(1, "cannot make a pipe");
  move_fd(lease[0], LEASE_FD);
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  // The supervisor closes this socket once it has opened the lease.
  await_end_of_file(STDOUT_FILENO);
  close(lease[1]);
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) close(fd);
  await_end_of_file(LEASE_FD);
  _exit(0);
}

static int open_in(int process, const char *path, int flags) {
  int fd = openat(process, path, flags);
  if (fd < 0) err(1, "the session's loopback is gone");
  return fd;
}

static void join(int process, const char *namespace) {
  int fd = open_in(process, namespace, O_RDONLY);
  if (setns(fd, 0) < 0) err(1, "cannot join the session's loopback");
  close(fd);
}

void join_loopback(Frame wrapper) {
  char *holder = field(wrapper, "holder");
  if (!holder) return;
  // This descriptor stays with the process, even if its number is given to another.
  int opened = open_in(AT_FDCWD, holder, O_PATH | O_DIRECTORY);
  int process = FIRST_BIND_FD;
  move_fd(opened, process);

  char lease_path[32];
  char lease[64] = {0};
  snprintf(lease_path, sizeof lease_path, "fd/%d", LEASE_FD);
  if (readlinkat(process, lease_path, lease, sizeof lease - 1) < 0 ||
      strcmp(lease, field(wrapper, "lease")) != 0) {
    errx(1, "the session's loopback is gone");
  }
  move_fd(open_in(process, lease_path, O_WRONLY | O_NONBLOCK), LEASE_FD);
  join(process, "ns/user");
  if (field(wrapper, "join_network")) join(process, "ns/net");
  if (field(wrapper, "stage")) join(process, "ns/mnt");
  close(process);
}
